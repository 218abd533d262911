// The library's colours as tables of RGBA words, with red in the lowest byte.
import { toImageData } from "vicinal";

function palette(
  length: number,
  first: number,
  colors: "labels" | "scale" | "diverging",
): Uint32Array<ArrayBuffer> {
  const data = Int32Array.from({ length }, (_, i) => first + i);
  return new Uint32Array(toImageData({ data, shape: [1, length] }, { colors }).data.buffer);
}

/** The library repeats its colours after this many labels. */
export const LABEL_COLORS = palette(1021, 1, "labels");
export const SCALE_COLORS = palette(256, 0, "scale");

export const DIVERGING_COLORS = palette(256, -128, "diverging");

export function labelColor(label: number): number {
  return LABEL_COLORS[(label - 1) % LABEL_COLORS.length];
}

/** `part` runs from 0 to 1. */
export function scaleColor(part: number, colors = SCALE_COLORS): number {
  return colors[Math.max(0, Math.min(255, Math.floor(256 * part)))];
}

export function greyColor(level: number): number {
  return 0xff000000 | (level * 0x010101);
}

export function halved(color: number): number {
  return 0xff000000 | ((color >>> 1) & 0x7f7f7f);
}

export function toCss(color: number): string {
  return `rgb(${color & 255} ${(color >>> 8) & 255} ${(color >>> 16) & 255})`;
}
