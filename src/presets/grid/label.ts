// The command `label`.
import { described, flag } from "../../core/declarations.js";
import { BACKGROUND_OPTIONS } from "../../core/mask.js";
import { CONNECTIVITY_OPTIONS, SIZE_OPTIONS } from "../../label/plan.js";
import { EXPAND_LABELS_OPTIONS } from "../../ops/expand-labels/plan.js";
import { SPLIT_OPTIONS } from "../../ops/split/plan.js";
import { TRACK_OPTIONS } from "../../ops/track/plan.js";
import { picked } from "../../pipeline/step.js";
import { Chain } from "../chain.js";
import { file, firstGiven, flagOf } from "../flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";
import { CHUNK_FLAGS } from "../run-flags.js";
import {
  addSteps,
  GRID_INPUTS,
  output,
  OUTPUT_FLAGS,
  readBeside,
  READING_FLAGS,
  readInput,
  stepFlags,
  WRAPPING_FLAGS,
} from "./flags.js";
import { addTables, readIntensities, TABLE_FLAGS } from "./tables.js";

const MORPHOLOGY = ["opening", "closing", "erode", "dilate"];
const PERIODIC = ["periodic", "periodicAxes"];

const OBJECT_FLAGS = {
  ...CONNECTIVITY_OPTIONS,
  background: flagOf(BACKGROUND_OPTIONS.background, {
    conflicts: ["threshold", "range", ...MORPHOLOGY],
  }),
  split: {
    ...described(flag(), "Cuts touching objects at their necks."),
    conflicts: ["peaks", "seeds"],
  },
  peaks: {
    ...described(flag(), "Labels the bright spots in place of the components."),
    conflicts: ["seeds", "background", "fillHoles", ...MORPHOLOGY],
  },
  prominence: flagOf(SPLIT_OPTIONS.prominence, {
    help: "What a part or a peak must stand out by. The default is about one pixel for parts, and 0 for peaks.",
    needs: ["split", "peaks"],
  }),
  seeds: file(
    "file",
    "Grows each label of this file through the foreground, deepest pixels first, into one object of that number.",
    {
      conflicts: PERIODIC,
    },
  ),
  alongValues: {
    ...described(
      flag(),
      "Splits or grows downhill from the brightest pixels, in place of the deepest. A prominence is then a difference of values.",
    ),
    needs: ["split", "seeds"],
    conflicts: ["invert"],
  },
};

const NUMBERING_FLAGS = {
  ...SIZE_OPTIONS,
  expand: flagOf(EXPAND_LABELS_OPTIONS.distance, {
    help: "Grows the labels into the background, without merging them.",
    sets: "distance",
    isRequired: undefined,
  }),
};

const TRACK_FLAGS = {
  track: {
    ...described(
      flag(),
      "Follows the objects over --frame all. The output then holds track numbers, and the table gets track and parent_track.",
    ),
    conflicts: PERIODIC,
  },
  maxDistance: flagOf(TRACK_OPTIONS.maxDistance, { needs: ["track"] }),
  tracks: file(
    "txt",
    "Writes each track's frames and parent, as the Cell Tracking Challenge does.",
    { needs: ["track"] },
  ),
};

const FIRST_GROUPS = ["part", "filter", "foreground", "cleanUp"] as const;

/** Without `values`, the deepest pixels are taken first. */
function growSeeds(chain: Chain, values: string | undefined): void {
  const { seeds: path, connectivity } = chain.given;
  const seeds = readBeside(chain, path as string, "seeds");
  chain.add("label", { connectivity }).name("components");
  const along =
    values ??
    chain.aside(() => chain.add("distanceTransform", { multiLabel: true }).name("depths"));
  const sizes = picked(SIZE_OPTIONS, chain.given);
  chain.add("grow", { seeds, along, connectivity, ...sizes }, { step: "seeds" });
}

export const label: Preset = {
  summary: "number and measure the connected components of images and volumes",
  description: `Numbers the connected components of images and volumes, and measures them.\n${MANY_INPUTS}`,
  arguments: GRID_INPUTS,
  flags: {
    Options: {
      output: output("Writes the labels."),
      ...OUTPUT_FLAGS,
      preview: file("png", "Writes the labels in colour."),
      ...TABLE_FLAGS,
    },
    ...stepFlags(FIRST_GROUPS),
    Objects: OBJECT_FLAGS,
    ...stepFlags(["drop"], ["removeSmall"]),
    Numbering: NUMBERING_FLAGS,
    "Over time": TRACK_FLAGS,
    Reading: { ...READING_FLAGS, ...WRAPPING_FLAGS },
    "Beyond memory, for Zarr": CHUNK_FLAGS,
  },
  build(chain, given, inputs) {
    const { connectivity, background, prominence, split, peaks, dtype } = given;
    readInput(chain);
    const intensity = readIntensities(chain, inputs);
    addSteps(chain, ["part", "filter"]);
    const along = given.alongValues ? chain.name("values") : undefined;
    if (background !== undefined)
      chain.add("threshold", { background, invert: given.invert }, { step: "background" });
    else addSteps(chain, ["foreground"]);
    addSteps(chain, ["cleanUp"]);
    const sizes = picked(SIZE_OPTIONS, given);
    const drops = firstGiven(given, ["clearBorder", "keepLargest"]);
    if (split)
      chain.add(
        "split",
        { connectivity, prominence, along, ...(!drops && sizes) },
        { step: "split" },
      );
    if (peaks) chain.add("peaks", { connectivity, prominence }, { step: "peaks" });
    if (given.seeds !== undefined) growSeeds(chain, along);
    addSteps(chain, ["drop"], {}, ["removeSmall"]);
    const isNumberedLast = given.seeds === undefined && (!split || drops);
    if (isNumberedLast)
      chain.add("label", { connectivity, ...sizes, dtype: given.track ? undefined : dtype });
    if (given.expand !== undefined)
      chain.addFrom("expandLabels", NUMBERING_FLAGS, {}, { step: "expand" });
    // Labels that have their type already need not be searched for it again.
    const storing =
      isNumberedLast && !given.track ? { compression: OUTPUT_FLAGS.compression } : OUTPUT_FLAGS;
    const writeLabels = (): Chain =>
      chain.write("output", undefined, storing).writeFrom("preview", "preview");
    if (!given.track) return addTables(writeLabels(), { intensity }, false);
    const tracks = chain.aside(() => {
      const name = chain.addFrom("track", TRACK_FLAGS, {}, { step: "track" }).name("tracks");
      writeLabels().writeFrom("tracks", "lineage");
      return name;
    });
    addTables(chain, { intensity, tracks }, false);
  },
};
