// What `label` and `measure` can tell of labels.
import { described, flag, list, orWord, whole } from "../../core/declarations.js";
import { baseName } from "../../io/binary/source.js";
import { CONTACTS_OPTIONS } from "../../ops/contacts/plan.js";
import { COLUMN_OPTIONS } from "../../ops/measure/plan.js";
import { NAME_PLACEHOLDERS, pathFor, stemOf } from "../../pipeline/paths.js";
import { picked } from "../../pipeline/step.js";
import { Chain } from "../chain.js";
import { file, flagOf } from "../flags.js";
import { GRID_FILE_FLAGS, readBeside } from "./flags.js";

export const TABLE_FLAGS = {
  table: file("csv", "Writes one row for each label."),
  shapes: flagOf(COLUMN_OPTIONS.shapes, { needs: ["table", "outlines"] }),
  intensity: file(
    "file",
    "Adds this grid's sum, mean, min and max to the table. It may be repeated.",
    { repeats: true, needs: ["table", "outlines"] },
  ),
  intensityChannel: {
    ...described(list(whole()), "The channels of those grids."),
    repeats: true,
    needs: ["intensity"],
  },
  intensityFrame: {
    ...described(
      orWord(whole(), "all"),
      "The time point of those grids, or each in turn under one image of labels.",
    ),
    needs: ["intensity"],
  },
  contacts: file("csv", "Writes one row for each two labels that share a face."),
  throats: flagOf(CONTACTS_OPTIONS.throats, { needs: ["contacts"] }),
  network: file("csv", "Writes the labels as pores, and their throats, for OpenPNM."),
  gaps: {
    ...described(flag(), "Adds each label's nearest other label, and the gap to it."),
    needs: ["table"],
  },
  children: file(
    "file",
    "Adds how many of this file's objects lie mostly in each label. It may be repeated.",
    { repeats: true, needs: ["table"] },
  ),
  outlines: file(
    "file",
    "Writes an image's polygons, as .svg, or as .geojson with the table's columns.",
  ),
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
  } = chain.given as {
    intensity?: string[];
    intensityChannel?: number[];
    intensityFrame?: number | "all";
  };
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
  const { table, shapes, throats } = chain.given;
  let contacts: string | undefined;
  const hasProperties = /json$/i.test(String(chain.given.outlines));
  if (!hasProperties) chain.writeFrom("outlines", "outlines");
  chain.write(
    "contacts",
    () => (contacts = chain.add("contacts", { throats }, { step: "contacts" }).name("contacts")),
  );
  chain.writeFrom("network", "poreNetwork");
  const gaps =
    chain.given.gaps && chain.aside(() => chain.add("gaps", {}, { step: "gaps" }).name("gaps"));
  const children = (chain.given.children as string[] | undefined)?.map((pattern) =>
    readBeside(
      chain,
      pattern,
      nameOf(pattern) || "children",
      {},
      { path: "children", step: "children" },
    ),
  );
  const measure = (): Chain =>
    chain
      .add("measure", { shapes, contacts, gaps, children, ...options }, { step: "table" })
      .write("table");
  if (hasProperties) {
    const properties = chain.aside(() => measure().name("table"));
    chain.write("outlines", () =>
      chain.add("outlines", { table: properties }, { step: "outlines" }),
    );
  } else if (table !== undefined || counts) measure();
}
