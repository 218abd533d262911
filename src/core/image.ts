import { dtypeOf } from "./dtype.js";
import { invalid, show } from "./errors.js";

/** RGBA pixels: a canvas's `ImageData`, or an object with its fields. */
export interface RgbaImage {
  readonly data: Uint8ClampedArray | Uint8Array;
  readonly width: number;
  readonly height: number;
}

export function checkImage(image: RgbaImage): RgbaImage {
  const { data, width, height } = Object(image) as RgbaImage;
  if (![width, height].every((size) => Number.isInteger(size) && size >= 0)) {
    const wayOut = "shape" in Object(image) ? ": toImageData makes one of a grid" : "";
    throw invalid(`image must be { data, width, height }, but is ${show(image)}${wayOut}`);
  }
  if (dtypeOf(data) !== "uint8" || data.length !== 4 * width * height) {
    throw invalid(
      `a ${width} × ${height} image needs 4 bytes a pixel, but its data is ${show(data)}`,
    );
  }
  return { data, width, height };
}
