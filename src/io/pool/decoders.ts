// The tasks that need large libraries. The build turns them into a separate script, which a thread
// receives with the first such task.
import { type FrameOrder, framesDecoder } from "../formats/dicom/syntaxes.js";
import { sourceOf } from "../binary/source.js";
import type { GridFile, ReadGridOptions } from "../types.js";

const PICTURES = {
  png: () => import("../formats/png/read.js"),
  jpeg: () => import("../formats/jpeg.js"),
  bmp: () => import("../formats/bmp.js"),
};

export type PictureFormat = keyof typeof PICTURES;

interface Picture {
  format: PictureFormat;
  file: Uint8Array;
  options: ReadGridOptions;
}

const decodeFrame = framesDecoder();

export const decoders = {
  picture: async ({ format, file, options }: Picture): Promise<GridFile> =>
    (await PICTURES[format]()).readGrid(sourceOf(file), options),
  dicomFrame: (order: FrameOrder) => decodeFrame(order),
};
