// For the commands that take grids and clouds alike.
import { VicinalError } from "vicinal";
import { formatOf, type GridFile, type ReadGridOptions } from "vicinal/io";
import type { BatchItem } from "./batch-item.js";
import { type CloudFlags, type CloudInput, openCloud } from "./cloud-input.js";
import { isRefusal } from "./failure.js";
import { gridFileOptions } from "./grid-input.js";
import { isZarrName } from "./outputs.js";
import { conditionOf } from "./selection.js";

export const GRID_READING = [
  "spacing",
  "unit",
  "channel",
  "frame",
  "series",
  "axes",
  "raw",
  "missingSlices",
] as const;

/** What reads as a cloud is one. A file that is neither gets the refusal of the kind that it is named for. */
export async function openEither(
  item: BatchItem,
  flags: CloudFlags & ReadGridOptions & { grid?: boolean },
): Promise<CloudInput | GridFile> {
  const asGrid = (): Promise<GridFile> => item.readGrid(item.input, gridFileOptions(flags));
  if (flags.grid) return asGrid();
  return openCloud(item, flags).catch((error) => {
    const isChosenFrom = conditionOf(flags) && formatOf(item.input)?.reads.includes("cloud");
    if (!isRefusal(error) || isChosenFrom) throw error;
    const isNamedGrid =
      formatOf(item.input)?.reads.includes("cloud") === false || isZarrName(item.input);
    return asGrid().catch((other) => Promise.reject(isNamedGrid ? other : error));
  });
}

export function refuseFlag(flag: string | undefined, fault: string): void {
  if (flag) throw new VicinalError("invalid-input", `${flag} is for ${fault}`);
}
