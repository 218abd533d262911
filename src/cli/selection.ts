// The flags that choose some of a cloud's points.
import { type Command, InvalidArgumentError } from "commander";
import { type Coordinates, VicinalError, where } from "vicinal";
import { type CloudFile, excludedPoints, usablePositions } from "vicinal/io";
import { isRefusal } from "./failure.js";
import { counted } from "./text.js";
import { range } from "./values.js";

/** Both are conditions for `where`. */
export interface SelectionFlags {
  where?: string;
  box?: string;
}

/** A flag that is given again narrows the selection. */
function condition(text: string, earlier?: string): string {
  try {
    where(text);
  } catch (error) {
    throw isRefusal(error) ? new InvalidArgumentError(`${error.wordedWith(() => "It")}.`) : error;
  }
  return earlier ? `(${earlier}) and (${text})` : text;
}

function box(text: string): string {
  const sides = text.split(",");
  if (sides.length !== 2 && sides.length !== 3) {
    throw new InvalidArgumentError("Give MIN:MAX for x and y, and perhaps z, such as 0:50,-20:20.");
  }
  return sides.map((side, axis) => range(side).join(` <= ${"xyz"[axis]} <= `)).join(" and ");
}

export function addSelectionFlags(command: Command): Command {
  return command
    .option(
      "--where <condition>",
      'use only these points: "classification == 6 and z > 2"',
      condition,
    )
    .option("--box <x:x,y:y[,z:z]>", "use only the points in this box, inclusive", box);
}

/** The two flags as one condition. */
export function conditionOf(flags: SelectionFlags): string | undefined {
  return flags.box && flags.where
    ? `${flags.box} and (${flags.where})`
    : (flags.box ?? flags.where);
}

/** 1 for each point that the flags choose, if any are given. */
export function selectionOf(
  file: CloudFile,
  flags: SelectionFlags,
  path: string,
): Uint8Array | undefined {
  const text = conditionOf(flags);
  const keep = text === undefined ? undefined : where(text)(file);
  if (!keep || keep.includes(1)) return keep;
  throw new VicinalError(
    "invalid-input",
    `none of the ${counted(keep.length, "point")} of ${path} has ${text}: ` +
      "vicinal info gives its extent and classes",
  );
}

/** A copy of xyz, in which the points that are not kept are NaN. */
export function blanked(positions: Coordinates, keep: Uint8Array): Coordinates {
  const copy = positions.slice();
  for (let point = 0; point < keep.length; point++) if (!keep[point]) copy[3 * point] = NaN;
  return copy;
}

/** The file's xyz, with NaN outside `--box`, and for withheld points and noise that `--where` does not choose. */
export function withinBox(file: CloudFile, flags: SelectionFlags): Coordinates {
  const excluded = excludedPoints(file);
  const chosen = excluded && flags.where ? where(flags.where)(file) : undefined;
  const usable = excluded
    ? blanked(
        usablePositions(file, flags.where),
        excluded.map((flag, at) => Number(!flag || chosen?.[at] === 1)),
      )
    : file.positions;
  return flags.box === undefined ? usable : blanked(usable, where(flags.box)(file));
}
