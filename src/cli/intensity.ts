// The grids whose statistics `label` and `measure` add to their table, a group of columns each.
import { resolve } from "node:path";
import type { Command } from "commander";
import { type IntensityColumns, VicinalError } from "vicinal";
import type { ReadGridOptions, TableColumns } from "vicinal/io";
import { isRefusal, UsageError } from "./failure.js";
import { firstGiven } from "./flag-names.js";
import { pathFor } from "./outputs.js";
import { whole } from "./values.js";

export interface IntensityFlags extends ReadGridOptions {
  table?: string;
  intensity?: string[];
  intensityChannel?: number[];
  intensityFrame?: number;
}

export interface IntensityChoice {
  path: string;
  options: ReadGridOptions;
  /** What the names of its columns start with. */
  prefix: string;
}

export function addIntensityFlags(command: Command): Command {
  return command
    .option(
      "--intensity <file>",
      "add this grid's sum, mean, min and max to the table; may be repeated",
      (path: string, earlier: string[] = []) => [...earlier, path],
    )
    .option(
      "--intensity-channel <n,...>",
      "the channels of those grids",
      (text: string, earlier: number[] = []) => [...earlier, ...text.split(",").map(whole(0))],
    )
    .option("--intensity-frame <n>", "the time point of those grids", whole(0));
}

export function checkIntensityFlags(flags: IntensityFlags): void {
  if (flags.intensity !== undefined && flags.table === undefined) {
    throw new UsageError("--intensity adds columns to the table: give --table too");
  }
  const choice = firstGiven(flags, ["intensityChannel", "intensityFrame"]);
  if (choice && flags.intensity === undefined) {
    throw new UsageError(`${choice} chooses within a file: name it with --intensity`);
  }
}

/** A file's name without what changes from input to input, so that all inputs get the same columns. */
function nameOf(pattern: string): string {
  const fixed = pattern.replace(/\{name(?:\/[^/{}]+\/([^/{}]*))?\}/g, "_$1");
  return pathFor("{name}", fixed).replace(/^[-_. ]+|[-_. ]+$/g, "");
}

export function intensityChoices(input: string, flags: IntensityFlags): IntensityChoice[] {
  const { intensity = [], intensityChannel, intensityFrame } = flags;
  const names = intensity.map(nameOf);
  const areApart = new Set(names).size === names.length && names.every(Boolean);
  const channels = [...new Set<number | undefined>(intensityChannel ?? [undefined])];
  return intensity.flatMap((pattern, at) => {
    const path = pathFor(pattern, input);
    // The input's own flags hold for the intensity only where that is the input.
    const own: ReadGridOptions = resolve(path) === resolve(input) ? flags : {};
    const { axes, raw, format, series, missingSlices } = own;
    const file = intensity.length > 1 && (areApart ? names[at] : String(at + 1));
    const frame = intensityFrame ?? own.frame;
    return channels.map((channel) => ({
      path,
      options: { axes, raw, format, series, missingSlices, frame, channel: channel ?? own.channel },
      prefix: ["intensity", file, channels.length > 1 && `c${channel}`].filter(Boolean).join("_"),
    }));
  });
}

/** The choice as a chunked call takes it. */
export function inStore({ path, options: { channel, frame, axes, raw } }: IntensityChoice): {
  path: string;
} & ReadGridOptions {
  return { path, channel, frame, axes, raw };
}

/** Calls `measure` for each choice, or once without one. Gives the first table, and the columns of all. */
export async function measureEach<Table extends { intensity?: IntensityColumns }>(
  choices: readonly IntensityChoice[],
  measure: (choice: IntensityChoice | undefined, isFirst: boolean) => Promise<Table>,
): Promise<{ table: Table; intensities: TableColumns }> {
  const table = await measure(choices[0], true);
  const intensities: TableColumns = {};
  for (const [at, choice] of choices.entries()) {
    const { intensity } = at === 0 ? table : await measure(choice, false);
    for (const [name, values] of Object.entries(intensity!)) {
      intensities[`${choice.prefix}_${name}`] = values;
    }
  }
  return { table: { ...table, intensity: undefined }, intensities };
}

/** The options with which a reader chooses within the intensity's file, by their flags. */
const OWN_OPTIONS: Record<string, string> = {
  channel: "intensityChannel",
  frame: "intensityFrame",
  axes: "in the file itself, as",
  series: "save one on its own:",
};

/** Refers a refusal to the intensity's own flags. */
export function blameIntensity(error: unknown): never {
  if (!isRefusal(error)) throw error;
  throw new VicinalError(
    error.code,
    (name) => error.wordedWith((option) => name(OWN_OPTIONS[option] ?? option)),
    { cause: error },
  );
}
