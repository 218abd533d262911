// What the page is told about a grid.
import { contentOf } from "#internal/pipeline/grid-options.js";
import type { Geometry } from "#internal/pipeline/values.js";
import type { EngineInfo } from "vicinal";
import type { GridFile } from "vicinal/io";
import type { GridFacts } from "../../protocol.js";
import type { ReadFile } from "../reading.js";
import { LARGEST_SHOWN, levelsOf } from "./levels.js";

const MARKS_NOTE =
  `values beyond ±${LARGEST_SHOWN} probably mark missing data. The histogram leaves them out, ` +
  "but the filters and the automatic threshold do not";

function isAnatomical({ format, space = "" }: GridFile["meta"]): boolean {
  return ["nifti", "dicom", "metaimage"].includes(format) || /^(right|left|[RL][AP]S)/i.test(space);
}

/** `grid` has the spacing in force. */
export function describeGrid(
  { file, reading, arrays }: ReadFile<GridFile>,
  grid: Geometry,
  engine: EngineInfo,
): GridFacts {
  const { format, notes = [], channels, channelNames, frames, series, affine } = file.meta;
  const { hasMarks, ...levels } = levelsOf(file);
  const { isPhotograph, zeroShare } = contentOf(file);
  const isFlat = !isPhotograph && zeroShare > 0;
  return {
    kind: "grid",
    ...{ engine, format, reading, channels, channelNames, frames, series, arrays },
    ...{ isPhotograph, isFlat },
    notes: [...notes, ...(hasMarks ? [MARKS_NOTE] : [])],
    shape: grid.shape,
    spacing: grid.spacing,
    unit: grid.meta.unit,
    anatomy: isAnatomical(file.meta) ? affine : undefined,
    levels: isFlat ? { ...levels, white: levels.max } : levels,
  };
}
