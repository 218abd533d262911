import type { TypedArray } from "../../core/dtype.js";
import type { GridMeta } from "../types.js";

/**
 * Turns indices into their greys, in place, if every entry of the palette is a grey: such a file is a
 * picture, whereas the indices of a palette with colours are labels. An entry has three parts.
 */
export function applyGreyPalette(
  indices: TypedArray,
  palette: readonly ArrayLike<number>[],
  raw = false,
): Pick<GridMeta, "indexed"> {
  const isGrey = palette.every((entry) => entry[0] === entry[1] && entry[1] === entry[2]);
  if (!isGrey || palette.length === 0) return { indexed: true };
  const greys = palette.map((entry) => entry[0]);
  if (greys.every((grey, index) => grey === index)) return {};
  if (raw) return { indexed: true };
  for (let i = 0; i < indices.length; i++) indices[i] = greys[indices[i] as number] ?? 0;
  return {};
}
