import { brightnessOf } from "../../core/brightness.js";
import type { TypedArray } from "../../core/dtype.js";
import type { GridMeta, ReadGridOptions } from "../types.js";

/**
 * Turns indices into their greys, in place, if every entry of the palette is a grey: such a file is a
 * picture, whereas the indices of a palette with colours are labels, unless their brightness is asked for.
 * An entry has three parts.
 */
export function applyGreyPalette(
  indices: TypedArray,
  palette: readonly ArrayLike<number>[],
  { raw, channel }: ReadGridOptions,
): Pick<GridMeta, "indexed"> {
  const isGrey = palette.every((entry) => entry[0] === entry[1] && entry[1] === entry[2]);
  if ((!isGrey && channel !== "gray") || palette.length === 0) return { indexed: true };
  const greys = palette.map((entry) => Math.round(brightnessOf(entry[0], entry[1], entry[2])));
  if (greys.every((grey, index) => grey === index)) return {};
  if (raw) return { indexed: true };
  for (let i = 0; i < indices.length; i++) indices[i] = greys[indices[i] as number] ?? 0;
  return {};
}
