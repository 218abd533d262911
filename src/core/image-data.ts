// Between grids and the RGBA pixels of a canvas.
import { brightnessOf } from "./brightness.js";
import { isFloat, type TypedArray } from "./dtype.js";
import { invalid, show } from "./errors.js";
import { checkGrid, contiguousData, type Grid, showShape } from "./grid.js";
import { checkImage, type RgbaImage } from "./image.js";
import { checkKeys, checkWhole } from "./options.js";
import { finiteRangeOf, type ValueRange } from "./value-range.js";

/** `ImageData` in a program whose types have that class. */
type CanvasImage = typeof globalThis extends { ImageData: { prototype: infer T } } ? T : RgbaImage;

export interface FromImageDataOptions {
  /** 0 to 3 for red, green, blue and alpha. Without it, the brightness by Rec. 709. */
  channel?: number;
}

export interface ToImageDataOptions {
  /**
   * `"labels"` gives each value a colour, and 0 black. `"scale"` goes from dark violet at the least
   * finite value to yellow at the greatest. `"diverging"` is blue below 0, white at it, and red
   * above. The default is the scale for floats, else labels.
   */
  colors?: "labels" | "scale" | "diverging";
}

export function fromImageData(image: RgbaImage, options?: FromImageDataOptions): Grid<Uint8Array> {
  const { channel } = checkKeys("fromImageData", options, ["channel"]);
  if (channel !== undefined) checkWhole("channel", channel, 0, 3);
  const { data: rgba, width, height } = checkImage(image);
  const data = new Uint8Array(width * height);
  for (let pixel = 0, at = 0; pixel < data.length; pixel++, at += 4) {
    data[pixel] =
      channel === undefined
        ? brightnessOf(rgba[at], rgba[at + 1], rgba[at + 2]) + 0.5
        : rgba[at + channel];
  }
  return { data, shape: [height, width] };
}

/** The RGBA word of a colour given by its lightness, chroma and hue in degrees in Oklab, where equal steps look equal. */
function fromOklch(lightness: number, chroma: number, hue: number): number {
  const [a, b] = [Math.cos, Math.sin].map((part) => chroma * part((hue * Math.PI) / 180));
  const long = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3;
  const medium = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3;
  const short = (lightness - 0.0894841775 * a - 1.291485548 * b) ** 3;
  const channels = [
    4.0767416621 * long - 3.3077115913 * medium + 0.2309699292 * short,
    -1.2684380046 * long + 2.6097574011 * medium - 0.3413193965 * short,
    -0.0041960863 * long - 0.7034186147 * medium + 1.707614701 * short,
  ].map((light) => 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055));
  return new Uint32Array(Uint8ClampedArray.of(...channels, 255).buffer)[0];
}

const GOLDEN_ANGLE = 137.50776;
const LABEL_COLORS = 1021;
const SCALE_COLORS = 256;

/** How values become colours. The loop uses only its parameters, so that threads can share it. */
export interface Coloring {
  readonly loop: typeof colorLabels | typeof colorScale;
  readonly palette: Uint32Array;
  /** The values at the ends of a scale. */
  readonly ends: [number, number];
}

function colorLabels(
  first: number,
  end: number,
  values: TypedArray,
  pixels: Uint32Array,
  palette: Uint32Array,
): void {
  const { length } = palette;
  for (let at = first; at < end; at++) {
    const value = values[at];
    if (!value) pixels[at] = 0xff000000;
    else {
      const place = typeof value === "bigint" ? Number(value % BigInt(length)) : value % length;
      pixels[at] = palette[Math.floor(Math.abs(place))] ?? palette[0];
    }
  }
}

/** Infinities take the ends, and NaN is black. */
function colorScale(
  first: number,
  end: number,
  values: TypedArray,
  pixels: Uint32Array,
  palette: Uint32Array,
  low: number,
  high: number,
): void {
  for (let at = first; at < end; at++) {
    const part = Math.min(Math.max((Number(values[at]) - low) / (high - low || 1), 0), 1);
    pixels[at] = palette[Math.round(part * (palette.length - 1))] ?? 0xff000000;
  }
}

/** By their lengths, which differ. A caller may ask for one colour at a time. */
const palettes: Record<number, Uint32Array> = {};

const paletteOf = (length: number, colorAt: (at: number) => number): Uint32Array =>
  (palettes[length] ??= Uint32Array.from({ length }, (_, at) => colorAt(at)));

/** `findRange` gives the range of the finite values. */
export const COLORINGS = {
  /** Neighbouring labels get far-apart hues, and one of three lightnesses. */
  labels: (): Coloring => ({
    loop: colorLabels,
    palette: paletteOf(LABEL_COLORS, (at) =>
      fromOklch(0.62 + 0.11 * (at % 3), 0.14, at * GOLDEN_ANGLE),
    ),
    ends: [0, 0],
  }),
  /** Lightness rises evenly. */
  scale(findRange: () => ValueRange): Coloring {
    const palette = paletteOf(SCALE_COLORS, (at) => {
      const part = at / (SCALE_COLORS - 1);
      return fromOklch(0.28 + 0.65 * part, 0.09 + 0.09 * part * part, 310 - 205 * part);
    });
    const [min, max] = findRange();
    return { loop: colorScale, palette, ends: min <= max ? [min, max] : [0, 1] };
  },
  /** The greatest finite size takes an end. */
  diverging(findRange: () => ValueRange): Coloring {
    const half = SCALE_COLORS / 2;
    const palette = paletteOf(2 * half + 1, (at) => {
      const part = Math.abs(at / half - 1);
      return fromOklch(0.97 - 0.47 * part, 0.17 * part, at < half ? 258 : 28);
    });
    const [min, max] = findRange();
    const limit = (min <= max && Math.max(-min, max)) || 1;
    return { loop: colorScale, palette, ends: [-limit, limit] };
  },
};

/** Opaque pixels: an `ImageData` in a browser, and an object with its fields elsewhere. */
export function toImageData(input: Grid, options?: ToImageDataOptions): CanvasImage {
  const grid = checkGrid(input);
  const { colors = isFloat(grid.dtype) ? "scale" : "labels" } = checkKeys("toImageData", options, [
    "colors",
  ]);
  if (!Object.hasOwn(COLORINGS, colors)) {
    throw invalid(`colors must be "labels", "scale" or "diverging", but is ${show(colors)}`);
  }
  const [depth, height, width] = grid.size;
  if (depth !== 1 || grid.cells === 0) {
    throw invalid(
      `an image needs one slice with cells, but this grid is ${showShape(grid.shape)}: pass a slice`,
    );
  }
  const data = new Uint8ClampedArray(4 * grid.cells);
  const values = contiguousData(grid);
  const { loop, palette, ends } = COLORINGS[colors](() => finiteRangeOf(values));
  loop(0, grid.cells, values, new Uint32Array(data.buffer), palette, ...ends);
  if (typeof ImageData === "function") return new ImageData(data, width, height);
  return { data, width, height, colorSpace: "srgb" };
}
