// The reading option `channel: "gray"`.
import type { View } from "../../core/boxes.js";
import { brightnessOf } from "../../core/brightness.js";
import { dtypeOf, isBigInt, isFloat } from "../../core/dtype.js";
import { invalid } from "../../core/errors.js";
import type { Triple } from "../../core/grid.js";

/** `contents` says what the file holds in place of red, green and blue. */
export function noBrightness(contents: string): Error {
  return invalid(
    (name) =>
      `${name("channel")} gray needs red, green and blue, but the file has ${contents}: choose a channel by its number`,
  );
}

/** Writes the brightness of a box of pixels, rounded if they are integers. The colours have one stride. */
export function writeBrightness(
  to: View,
  colours: readonly View[],
  [depth, height, width]: Triple,
): void {
  const [red, green, blue] = colours;
  const dtype = dtypeOf(to.data);
  const [isWhole, isBig] = [!isFloat(dtype), isBigInt(dtype)];
  const [zStep, yStep, xStep] = red.stride;
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      const row = to.offset + z * to.stride[0] + y * to.stride[1];
      for (let x = 0, at = z * zStep + y * yStep; x < width; x++, at += xStep) {
        const r = Number(red.data[red.offset + at]);
        const g = Number(green.data[green.offset + at]);
        const b = Number(blue.data[blue.offset + at]);
        // The weights sum to 1 only up to rounding, which must not change a grey.
        const exact = r === g && g === b ? g : brightnessOf(r, g, b);
        const value = isWhole ? Math.round(exact) : exact;
        to.data[row + x * to.stride[2]] = isBig ? BigInt(value) : value;
      }
    }
  }
}
