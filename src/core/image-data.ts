// Between grids and the RGBA pixels of a canvas.
import { brightnessOf } from "./brightness.js";
import { isFloat, type TypedArray } from "./dtype.js";
import { invalid, show } from "./errors.js";
import { checkGrid, contiguousData, type Grid, showShape } from "./grid.js";
import { checkImage, type RgbaImage } from "./image.js";
import { checkKeys, checkWhole } from "./options.js";
import { finiteRangeOf } from "./value-range.js";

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

type Rgb = readonly number[];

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

/** A colour given by its lightness, chroma and hue in degrees in Oklab, where equal steps look equal. */
function fromOklch(lightness: number, chroma: number, hue: number): Rgb {
  const [a, b] = [Math.cos, Math.sin].map((part) => chroma * part((hue * Math.PI) / 180));
  const long = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3;
  const medium = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3;
  const short = (lightness - 0.0894841775 * a - 1.291485548 * b) ** 3;
  return [
    4.0767416621 * long - 3.3077115913 * medium + 0.2309699292 * short,
    -1.2684380046 * long + 2.6097574011 * medium - 0.3413193965 * short,
    -0.0041960863 * long - 0.7034186147 * medium + 1.707614701 * short,
  ].map((light) => 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055));
}

const BLACK: Rgb = [0, 0, 0];
const GOLDEN_ANGLE = 137.50776;
const LABEL_COLORS = 1021;
const SCALE_COLORS = 256;

/** Neighbouring labels get far-apart hues, and one of three lightnesses. */
function labelColors(values: TypedArray): (cell: number) => Rgb {
  const palette = Array.from({ length: LABEL_COLORS }, (_, at) =>
    fromOklch(0.62 + 0.11 * (at % 3), 0.14, at * GOLDEN_ANGLE),
  );
  return (cell) => {
    const value = values[cell];
    const place =
      typeof value === "bigint" ? Number(value % BigInt(LABEL_COLORS)) : value % LABEL_COLORS;
    return value ? (palette[Math.floor(Math.abs(place))] ?? palette[0]) : BLACK;
  };
}

/** Lightness rises evenly. Infinities take the ends, and NaN is black. */
function scaleColors(values: TypedArray): (cell: number) => Rgb {
  const palette = Array.from({ length: SCALE_COLORS }, (_, at) => {
    const part = at / (SCALE_COLORS - 1);
    return fromOklch(0.28 + 0.65 * part, 0.09 + 0.09 * part * part, 310 - 205 * part);
  });
  const [min, max] = finiteRangeOf(values);
  const [origin, range] = [min <= max ? min : 0, min < max ? max - min : 1];
  return (cell) => {
    const part = Math.min(Math.max((Number(values[cell]) - origin) / range, 0), 1);
    return palette[Math.round(part * (SCALE_COLORS - 1))] ?? BLACK;
  };
}

/** The greatest finite size takes an end. Infinities do too, and NaN is black. */
function divergingColors(values: TypedArray): (cell: number) => Rgb {
  const half = SCALE_COLORS / 2;
  const palette = Array.from({ length: 2 * half + 1 }, (_, at) => {
    const part = Math.abs(at / half - 1);
    return fromOklch(0.97 - 0.47 * part, 0.17 * part, at < half ? 258 : 28);
  });
  let limit = 0;
  for (let cell = 0; cell < values.length; cell++) {
    const size = Math.abs(Number(values[cell]));
    if (size > limit && size < Infinity) limit = size;
  }
  return (cell) => {
    const part = Math.min(Math.max(Number(values[cell]) / (limit || 1), -1), 1);
    return palette[Math.round(half * (1 + part))] ?? BLACK;
  };
}

const COLORINGS = { labels: labelColors, scale: scaleColors, diverging: divergingColors };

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
  const colorOf = COLORINGS[colors](contiguousData(grid));
  const data = new Uint8ClampedArray(4 * grid.cells).fill(255);
  for (let cell = 0; cell < grid.cells; cell++) {
    const color = colorOf(cell);
    for (let part = 0; part < 3; part++) data[4 * cell + part] = color[part];
  }
  if (typeof ImageData === "function") return new ImageData(data, width, height);
  return { data, width, height, colorSpace: "srgb" };
}
