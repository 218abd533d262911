// Draws lines on the silhouette of the foreground that they come from.
import { type Grid, toTriple } from "../core/grid.js";
import type { RgbaImage } from "../core/image.js";
import { type Lines, offsetsOf, stepsIn } from "../core/lines.js";
import type { Affine } from "../io/types.js";

/** A small grid is enlarged to about this size, and none grows beyond the largest by its spacing. */
const [LEAST_SIDE, LARGEST_SIDE] = [768, 8192];
const [PAPER, THINNEST, THICKEST] = [255, 215, 150];
const COLOURS = { line: [20, 50, 130], junction: [220, 30, 30], end: [0, 150, 90] };

/** How many foreground pixels lie behind each pixel of the view along an axis. */
function project({ data, shape }: Grid, along: number): Uint32Array {
  const [depth, height, width] = toTriple(shape, 1);
  const counts = new Uint32Array(data.length / [depth, height, width][along] || 0);
  const [perSlice, perRow, perColumn] = [
    [0, width, 1],
    [width, 0, 1],
    [height, 1, 0],
  ][along];
  for (let z = 0, at = 0; z < depth; z++)
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++)
        if (data[at++]) counts[z * perSlice + y * perRow + x * perColumn]++;
  return counts;
}

/**
 * Lines are blue, junctions red and ends green. The picture has the proportions of the spacing, and by
 * a RAS affine a patient's head is up.
 */
export function drawLines(grid: Grid, lines: Lines, affine?: Affine): RgbaImage {
  const axes = grid.shape.length;
  const [size, steps] = [toTriple(grid.shape, 1), toTriple(stepsIn(grid), 0)];
  const extents = size.map((side, axis) => side * steps[axis]);
  const along = extents.indexOf(Math.min(...extents));
  const shown = [0, 1, 2].filter((axis) => axis !== along);
  const [finest, longest] = [Math.min(...shown.map((axis) => steps[axis])), Math.max(...extents)];
  const zoom = Math.max(Math.floor((LEAST_SIDE * finest) / longest), 1);
  const scale = Math.min(zoom / finest, Math.max(LARGEST_SIDE, ...size) / longest);
  const [down, across] = shown.map((axis) => scale * steps[axis]);
  const [height, width] = shown.map((axis) => Math.max(Math.round(scale * extents[axis]) || 0, 1));

  const data = new Uint8ClampedArray(4 * height * width).fill(PAPER);
  const counts = project(grid, along);
  const most = counts.reduce((one, other) => Math.max(one, other), 1);
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = 4 * y * width; x < width; x++, at += 4) {
      const count = counts[Math.floor(y / down) * size[shown[1]] + Math.floor(x / across)];
      if (count)
        data[at] =
          data[at + 1] =
          data[at + 2] =
            THINNEST + ((THICKEST - THINNEST) * (count - 1)) / most;
    }
  }

  const placeOf = (point: number): number[] =>
    shown.map(
      (axis) => (lines.positions[axes * point + axis + axes - 3] + 0.5) * scale * steps[axis],
    );
  const dot = ([y, x]: number[], side: number, colour: number[]): void => {
    const [top, left] = [y, x].map((middle) => Math.round(middle - side / 2));
    for (let row = Math.max(top, 0); row < Math.min(top + side, height); row++)
      for (let column = Math.max(left, 0); column < Math.min(left + side, width); column++)
        data.set(colour, 4 * (row * width + column));
  };
  const [offsets, stroke] = [offsetsOf(lines, axes), Math.min(zoom, 2)];
  const tips = new Map<string, { place: number[]; paths: number }>();
  for (let path = 1; path < offsets.length; path++) {
    for (let point = offsets[path - 1] + 1; point < offsets[path]; point++) {
      const [from, to] = [placeOf(point - 1), placeOf(point)];
      const dots = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]));
      for (let at = 0; at < dots; at++)
        dot(
          from.map((start, axis) => start + ((to[axis] - start) * at) / dots),
          stroke,
          COLOURS.line,
        );
    }
    for (const point of [offsets[path - 1], offsets[path] - 1]) {
      const key = lines.positions.subarray(axes * point, axes * point + axes).join();
      tips.set(key, { place: placeOf(point), paths: (tips.get(key)?.paths ?? 0) + 1 });
    }
  }
  for (const { place, paths } of tips.values())
    dot(
      place,
      paths === 2 ? stroke : 3 * stroke,
      [COLOURS.end, COLOURS.line][paths - 1] ?? COLOURS.junction,
    );
  const [right, ahead, up] = affine?.map((row) => row[2 - shown[0]]) ?? [];
  if (up > Math.hypot(right, ahead)) {
    const pixels = new Uint32Array(data.buffer).reverse();
    for (let start = 0; start < pixels.length; start += width)
      pixels.subarray(start, start + width).reverse();
  }
  return { data, width, height };
}
