// What `label` and `measure` can tell of labels.
import { described, list, whole } from "../../core/declarations.js";
import { baseName } from "../../io/binary/source.js";
import { COLUMN_OPTIONS } from "../../ops/measure/plan.js";
import { NAME_PLACEHOLDERS, pathFor, stemOf } from "../../pipeline/paths.js";
import { picked } from "../../pipeline/step.js";
import { Chain } from "../chain.js";
import { file, flagOf } from "../flags.js";
import { GRID_FILE_FLAGS, readBeside } from "./flags.js";

export const TABLE_FLAGS = {
  table: file("csv", "Writes one row for each label."),
  shapes: flagOf(COLUMN_OPTIONS.shapes, { needs: ["table"] }),
  intensity: file(
    "file",
    "Adds this grid's sum, mean, min and max to the table. It may be repeated.",
    { repeats: true, needs: ["table"] },
  ),
  intensityChannel: {
    ...described(list(whole()), "The channels of those grids."),
    repeats: true,
    needs: ["intensity"],
  },
  intensityFrame: { ...described(whole(), "The time point of those grids."), needs: ["intensity"] },
  contacts: file("csv", "Writes one row for each two labels that share a face."),
  outlines: file("file", "Writes an image's polygons, as .geojson or .svg."),
};

/** A file's name without what changes from input to input, so that all inputs get the same columns. */
function nameOf(pattern: string): string {
  return stemOf(baseName(pattern.replace(NAME_PLACEHOLDERS, "_$2"))).replace(
    /^[-_. ]+|[-_. ]+$/g,
    "",
  );
}

/** What an error of the reader calls its options, where the file is an intensity's. */
const INTENSITY_NAMES = {
  channel: "intensityChannel",
  frame: "intensityFrame",
  axes: "in the file itself, as",
  series: "save one on its own:",
};

/** Reads each channel of each intensity, and gives their names, which their columns have too. */
export function readIntensities(chain: Chain, inputs: readonly string[]): string[] | undefined {
  const {
    intensity: patterns,
    intensityChannel,
    intensityFrame,
  } = chain.given as { intensity?: string[]; intensityChannel?: number[]; intensityFrame?: number };
  const { paths } = chain;
  const names = patterns?.map(nameOf) ?? [];
  const areApart = new Set(names).size === names.length && names.every(Boolean);
  const channels = [...new Set<number | undefined>(intensityChannel ?? [undefined])];
  return patterns?.flatMap((pattern, at) => {
    // The input's own flags hold for the intensity only where that is the input.
    const isInput = inputs.every(
      (input) =>
        paths.resolve(pathFor(pattern, baseName(paths.resolve(input)))) === paths.resolve(input),
    );
    const own = isInput ? picked(GRID_FILE_FLAGS, chain.given) : {};
    return channels.map((channel) => {
      const name = [
        patterns.length > 1 && (areApart ? names[at] : String(at + 1)),
        channels.length > 1 && `c${channel}`,
      ]
        .filter(Boolean)
        .join("_");
      const options = {
        ...own,
        frame: intensityFrame ?? own.frame,
        channel: channel ?? own.channel,
      };
      return readBeside(chain, isInput ? undefined : pattern, name || "intensity", options, {
        ...INTENSITY_NAMES,
        step: "intensity",
      });
    });
  });
}

/** Writes the outlines, the contacts and the table of the current labels. Without a table, `counts` has them counted. */
export function addTables(chain: Chain, options: object, counts: boolean): void {
  const { table, shapes } = chain.given;
  let contacts: string | undefined;
  chain.writeFrom("outlines", "outlines");
  chain.write(
    "contacts",
    () => (contacts = chain.add("contacts", {}, { step: "contacts" }).name("contacts")),
  );
  if (table !== undefined || counts)
    chain.add("measure", { shapes, contacts, ...options }, { step: "table" }).write("table");
}
