// What the page is told about a grid.
import { type EngineInfo, VicinalError } from "vicinal";
import type { GridFile } from "vicinal/io";
import type { GridFacts, Reading } from "../../protocol.js";
import { hasOnlySteps, LARGEST_SHOWN, levelsOf } from "./levels.js";

const MARKS_NOTE =
  `values beyond ±${LARGEST_SHOWN} probably mark missing data. The histogram leaves them out, ` +
  "but the filters and the automatic threshold do not";

/** As on the command line, another spacing leaves the file's unit and affine out. */
export function withSpacing(file: GridFile, { spacing }: Reading): GridFile {
  if (!spacing) return file;
  const { shape, meta } = file;
  if (spacing.length !== 1 && spacing.length !== shape.length) {
    const wanted = `one number, or ${[..."zyx"].slice(-shape.length).join(", ")}`;
    throw new VicinalError("invalid-input", (name) => `${name("spacing")} must be ${wanted}`);
  }
  const steps = shape.map((_, axis) => spacing[axis] ?? spacing[0]);
  return { ...file, spacing: steps, meta: { format: meta.format } };
}

function isAnatomical({ format, space = "" }: GridFile["meta"]): boolean {
  return ["nifti", "dicom", "metaimage"].includes(format) || /^(right|left|[RL][AP]S)/i.test(space);
}

/** `grid` is the file with the spacing in force. */
export function describeGrid(
  { meta }: GridFile,
  grid: GridFile,
  reading: Reading,
  engine: EngineInfo,
): GridFacts {
  const { format, notes = [], channels, frames, series, affine } = meta;
  const { hasMarks, ...levels } = levelsOf(grid);
  const isFlat = hasOnlySteps(grid);
  return {
    kind: "grid",
    ...{ engine, format, reading, channels, frames, series, isFlat },
    notes: [...notes, ...(hasMarks ? [MARKS_NOTE] : [])],
    shape: grid.shape,
    spacing: grid.spacing,
    unit: grid.meta.unit,
    anatomy: isAnatomical(meta) ? affine : undefined,
    levels: isFlat ? { ...levels, white: levels.max } : levels,
  };
}
