// The page's job as lines for a POSIX shell.
import { joinList } from "#internal/pipeline/option-text.js";
import { stemOf } from "#internal/pipeline/paths.js";
import { flagFor } from "#internal/presets/flags.js";
import type { Command } from "../job/commands.js";
import { inputPath } from "../job/job.js";
import type { Reading } from "../protocol.js";

function quoted(word: string): string {
  return /^[\p{L}\d_.,/:+-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A path that cannot be taken for a flag. */
export function asArgument(path: string): string {
  return path.startsWith("-") ? `./${path}` : path;
}

/** The name of a result of the file at `path`. */
export function nameFor(pattern: string, path: string): string {
  const stem = stemOf(path.split(/[/\\]/).findLast(Boolean) ?? "").replace(/^\.+$/, "");
  return pattern.replace("{name}", () => stem || "result");
}

export function commandLine(
  { name, flags, input, other }: Command,
  path: string,
  reading: Reading,
): string {
  const wordFor = (value: unknown): string =>
    typeof value === "string" && value.startsWith("{name}")
      ? asArgument(nameFor(value, path))
      : Array.isArray(value)
        ? joinList(value)
        : String(value);
  const words = Object.entries(flags).flatMap(([option, value]) => {
    const flag = option === "output" ? "-o" : flagFor(option);
    return value === undefined ? [] : value === true ? [flag] : [flag, wordFor(value)];
  });
  return [
    "vicinal",
    name,
    input ? wordFor(input) : asArgument(inputPath(path, reading)),
    ...(other ? [asArgument(other)] : []),
    ...words,
  ]
    .map(quoted)
    .join(" ");
}
