// Makes a command's flags from the declarations of their options.
import { type Command, InvalidArgumentError, Option as CommandOption } from "commander";
import type { OptionKind } from "../core/declarations.js";
import { isVicinalError, type OptionNamer } from "../core/errors.js";
import { expectationOf, helpOf } from "../pipeline/describe.js";
import { decodeOption, splitList, toJson } from "../pipeline/option-text.js";
import type { Flag, Flags } from "../pipeline/step.js";
import { firstGiven, flagFor, type Given } from "../presets/flags.js";
import { UsageError } from "./failure.js";

function placeholderOf({ kind, choices = [], list, placeholder }: Flag): string {
  const kinds: Partial<Record<OptionKind, string>> = {
    length: "length",
    range: "min:max",
    pairs: "from:to,...",
    text: "name",
    choice: "",
  };
  const one = [kinds[kind] ?? "n", ...choices].filter((word) => word !== "").join("|");
  return placeholder ?? (list === "always" ? `${one},...` : one);
}

/** Longer lists of choices go into the help, which they would otherwise push out of the line. */
const LONGEST_PLACEHOLDER = 14;

function parse(name: string, flag: Flag, text: string, earlier: unknown): unknown {
  try {
    if (flag.parse) return flag.parse(text, earlier as never);
    const isList =
      flag.list === "always" || flag.kind === "pairs" || (flag.list && text.includes(","));
    const value = decodeOption(flag, name, isList ? splitList(text) : text);
    return flag.repeats ? [earlier ?? [], value].flat() : value;
  } catch (error) {
    if (!isVicinalError(error)) throw error;
    const mark =
      ["number", "length", "value"].includes(flag.kind) && /\d,\d/.test(text)
        ? ", with a point before its decimals"
        : "";
    const isText = ["text", "range", "pairs"].includes(flag.kind);
    throw new InvalidArgumentError(
      isText ? `${error.wordedWith(() => "It")}.` : `Give ${expectationOf(flag)}${mark}.`,
    );
  }
}

/** A flag as it is typed, and its help. */
export function describeFlag(name: string, flag: Flag): { usage: string; help: string } {
  const { kind, fallback, short } = flag;
  const isNegated = fallback === true;
  const isLong = flag.choices && placeholderOf(flag).length > LONGEST_PLACEHOLDER;
  const value = isLong ? "value" : placeholderOf(flag);
  const long =
    kind === "flag" ? flagFor(isNegated ? `no-${name}` : name) : `${flagFor(name)} <${value}>`;
  const help = `${isNegated ? "Turns this off: " : ""}${helpOf(flag)}${isLong ? ` Give ${expectationOf(flag)}.` : ""}`;
  return {
    usage: short ? `-${short}, ${long}` : long,
    help:
      kind === "flag" || fallback === undefined
        ? help
        : `${help} The default is ${toJson(fallback).replaceAll('"', "")}.`,
  };
}

/** Each group is a heading of the help. */
export function addFlags(command: Command, groups: Readonly<Record<string, Flags>>): Command {
  for (const [heading, flags] of Object.entries(groups)) {
    command.optionsGroup(`${heading}:`);
    for (const [name, flag] of Object.entries(flags)) {
      const { usage, help } = describeFlag(name, flag);
      const option = new CommandOption(usage, help)
        .conflicts([...(flag.conflicts ?? [])])
        .makeOptionMandatory(!!flag.isRequired);
      if (flag.kind !== "flag")
        option.argParser((text, earlier) => parse(name, flag, text, earlier));
      command.addOption(option);
    }
  }
  return command;
}

/** The flags that were typed. Each that needs another must have it. */
export function givenOf(command: Command, groups: Readonly<Record<string, Flags>>): Given {
  const given = Object.fromEntries(
    Object.entries(command.opts()).filter(
      ([name]) => command.getOptionValueSource(name) !== "default",
    ),
  );
  for (const [name, { needs }] of Object.values(groups).flatMap((flags) => Object.entries(flags))) {
    if (name in given && needs && !firstGiven(given, needs)) {
      throw new UsageError(
        `${flagFor(name)} goes with ${needs.map(flagFor).join(" or ")}: give that too`,
      );
    }
  }
  return given;
}

/** Names each option that the command has a flag for by that flag. */
export function namerOf(command: Command): OptionNamer {
  return (option) =>
    command.options.some(({ long }) => long === flagFor(option)) ? flagFor(option) : option;
}
