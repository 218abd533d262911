// A time series from one file a frame.
import { invalid, VicinalError } from "../../core/errors.js";
import { indexAlong, nameAxes } from "./axes.js";
import type { GridFile, ReadGridOptions } from "../types.js";

export function framesOfOneVolume(axes: "tyx" | "tzyx"): VicinalError {
  return invalid(
    (name) =>
      `the files have no frames of their own: to read each file as a frame, name the axes (${name("axes")} ${axes})` +
      (axes === "tyx"
        ? `, or to read them as the slices of one volume, leave out ${name("frame")}`
        : ""),
  );
}

/**
 * Reads the file that is the chosen frame. Returns `undefined` where the files are not the frames:
 * if no frame is asked for, if they are one OME image, or if each has a time axis of its own.
 */
export async function readFrameFile(
  count: number,
  read: (index: number, options: ReadGridOptions) => Promise<GridFile>,
  options: ReadGridOptions,
): Promise<GridFile | undefined> {
  const { axes, frame } = options;
  if (axes ? !axes.startsWith("t") : frame === undefined || count === 1) return undefined;
  // A picture knows its own rows, columns and colours.
  const ownAxes = axes === "tyx" ? undefined : axes?.slice(1);
  const index = Math.min(frame ?? 0, count - 1);
  let grid: GridFile;
  try {
    grid = await read(index, { ...options, axes: ownAxes, frame: undefined });
  } catch (error) {
    if (error instanceof VicinalError && /^(axes|frame)$/.test(error.option ?? ""))
      return undefined;
    throw error;
  }
  const isVolume = grid.shape.length === 3;
  if (grid.meta.members || (axes === "tyx" && isVolume)) return undefined;
  if (!axes) throw framesOfOneVolume(isVolume ? "tzyx" : "tyx");
  // These two refuse a frame that is not there, and ask for one if none is chosen.
  const time = nameAxes([{ kind: "t", size: count }], { frame });
  indexAlong(time[0], time, { frame });
  return { ...grid, meta: { ...grid.meta, ...(count > 1 && { frames: count }) } };
}
