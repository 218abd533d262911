// Takes a few layers from the column index to the finished result, while they stay in the cache.
// The axes are processed from the slowest to x, and the lower coordinate wins each tie, which gives
// the same site as SciPy.
//
// A thread's scratch memory holds a `Line` and its arrays, and for a volume one plane of heights
// and one of sites.
import { copyBytes } from "../../cpu/kernels/access";
import { measureColumns } from "./columns";
import { CEILING, LINE_MARGIN, LINE_RECORD_BYTES } from "./layout";
import { asHeight, Line, NEAR, setValue, stopAtChanges, transformLine, valueAt } from "./line";
import { listRunPeaks, writeRow } from "./output";
import { Output } from "./output-kind";
import {
  boundsCells,
  boundsLayers,
  boundsRows,
  cellChanges,
  cellWeight,
  layers,
  layersPerTask,
  layerWeight,
  lineBytes,
  mayPassCeiling,
  multiLabel,
  output,
  planePitch,
  precise,
  rowChanges,
  rows,
  rowWeight,
  width,
  wrapsCells,
  wrapsRows,
} from "./uniforms";

/** Columns of a plane are copied out and back this many at a time. */
const BATCH: i32 = 4;
/** The arrays of `lineBytes` each, `LAYER_SCRATCH_LINES` in all. */
const enum Area {
  Heights = 0,
  Results = BATCH,
  Winners = 2 * BATCH,
  Sites,
  Stack,
  Plane = Stack + 4,
}

// @inline
function areaOf(line: Line, area: i32): usize {
  return changetype<usize>(line) + LINE_RECORD_BYTES + 8 * LINE_MARGIN + area * lineBytes;
}

// @inline
function planeRow<T>(line: Line, row: i32): usize {
  return areaOf(line, Area.Plane) + row * planePitch * sizeof<T>();
}

// @inline
function planeSites<T>(line: Line, row: i32): usize {
  return planeRow<T>(line, rows) + 4 * row * planePitch;
}

function setUpLine(line: Line, length: i32, weight: f64, wraps: bool): void {
  line.heights = areaOf(line, Area.Heights);
  line.result = areaOf(line, Area.Results);
  line.winners = areaOf(line, Area.Winners);
  line.stack = areaOf(line, Area.Stack);
  line.length = length;
  line.weight = weight;
  line.wraps = wraps;
}

/** Copies 4 × 4 words from rows to columns. */
// @inline
export function transpose(from: usize, fromPitch: usize, to: usize, toPitch: usize): void {
  const a = v128.load(from);
  const b = v128.load(from + fromPitch);
  const c = v128.load(from + 2 * fromPitch);
  const d = v128.load(from + 3 * fromPitch);
  const abLow = i32x4.shuffle(a, b, 0, 4, 1, 5);
  const abHigh = i32x4.shuffle(a, b, 2, 6, 3, 7);
  const cdLow = i32x4.shuffle(c, d, 0, 4, 1, 5);
  const cdHigh = i32x4.shuffle(c, d, 2, 6, 3, 7);
  v128.store(to, i64x2.shuffle(abLow, cdLow, 0, 2));
  v128.store(to + toPitch, i64x2.shuffle(abLow, cdLow, 1, 3));
  v128.store(to + 2 * toPitch, i64x2.shuffle(abHigh, cdHigh, 0, 2));
  v128.store(to + 3 * toPitch, i64x2.shuffle(abHigh, cdHigh, 1, 3));
}

/** Copies a batch of the plane's columns to the lines from `lines` on, or back. */
// @inline
function moveBatch<T>(line: Line, x: i32, lines: usize, back: bool): void {
  const pitch: usize = planePitch * sizeof<T>();
  const apart = lineBytes;
  const count = rows;
  let plane = planeRow<T>(line, 0) + x * sizeof<T>();
  let row = 0;
  for (; sizeof<T>() == 4 && row + 4 <= count; row += 4, plane += 4 * pitch) {
    if (back) transpose(lines + 4 * row, apart, plane, pitch);
    else transpose(plane, pitch, lines + 4 * row, apart);
  }
  for (; row < count; row++, plane += pitch) {
    for (let column = 0; column < BATCH; column++) {
      if (back) setValue<T>(plane, column, valueAt<T>(lines + column * apart, row));
      else setValue<T>(lines + column * apart, row, valueAt<T>(plane, column));
    }
  }
}

/** Turns a column's site layers into the rows, counted through all layers, of its winners. */
function followWinners<T>(line: Line, x: i32): void {
  const found = areaOf(line, Area.Sites);
  for (let row = 0; row < rows; row++) {
    const winner = valueAt<i32>(line.winners, row);
    setValue<i32>(found, row, valueAt<i32>(planeSites<T>(line, winner), x) * rows + winner);
  }
  for (let row = 0; row < rows; row++) {
    setValue<i32>(planeSites<T>(line, row), x, valueAt<i32>(found, row));
  }
}

/** Fills the plane with the squared distances along the first two axes. */
function transformPlane<T>(line: Line, layer: i32): void {
  for (let row = 0; row < rows; row++) {
    measureColumns<T>(layer, row, planeRow<T>(line, row), planeSites<T>(line, row));
  }
  setUpLine(line, rows, rowWeight, wrapsRows);
  let guess = NEAR * NEAR * line.weight;
  for (let x = 0; x < width; x += BATCH) {
    moveBatch<T>(line, x, areaOf(line, Area.Heights), false);
    for (let column = 0; column < min(BATCH, width - x); column++) {
      line.heights = areaOf(line, Area.Heights + column);
      line.result = areaOf(line, Area.Results + column);
      // Neighbouring columns see different sites here, so one column's result is only a guess at
      // the next.
      guess = 3 * transformLine<T>(line, guess);
      if (multiLabel) stopAtChanges<T>(line, rowChanges, layer * rows * width + x + column, width);
      if (sizeof<T>() == 8) followWinners<T>(line, x + column);
    }
    moveBatch<T>(line, x, areaOf(line, Area.Results), true);
  }
}

// @inline
function squaredToOutside(at: i32, length: i32, weight: f64, counts: bool): f64 {
  const apart = f64(min(at + 1, length - at));
  return counts ? weight * apart * apart : Infinity;
}

function stopAtBorder<T>(line: Line, layer: i32, row: i32): void {
  const toEnds = squaredToOutside(layer, layers, layerWeight, boundsLayers);
  const most = min(toEnds, squaredToOutside(row, rows, rowWeight, boundsRows));
  if (most != Infinity) {
    const highest = v128.splat<T>(asHeight<T>(most));
    for (let at = line.result; at < line.result + width * sizeof<T>(); at += 16)
      v128.store(at, v128.min<T>(v128.load(at), highest));
  }
  if (!boundsCells) return;
  lowerFromEnd<T>(line, 0, 1);
  lowerFromEnd<T>(line, width - 1, -1);
}

/** A distance grows no faster than that to the end of the row, so the first that is below it ends the work. */
function lowerFromEnd<T>(line: Line, first: i32, step: i32): void {
  for (let x = first, left = (width + 1) >> 1; left > 0; left--, x += step) {
    const outside = asHeight<T>(squaredToOutside(x, width, cellWeight, true));
    if (valueAt<T>(line.result, x) < outside) return;
    setValue<T>(line.result, x, outside);
  }
}

function reachesCeiling(line: Line): bool {
  // The lanes beyond the row are left out, since they hold old values.
  let bits = i32x4.splat(0);
  let x = 0;
  for (; x + 4 <= width; x += 4) bits = v128.or(bits, v128.load(line.result + 4 * x));
  for (; x < width; x++) bits = v128.or(bits, v128.load32_zero(line.result + 4 * x));
  return v128.any_true(v128.and(bits, i32x4.splat(CEILING)));
}

/** Writes a task's rows from number `done` on. Returns the first that i32 cannot hold, or -1. */
function transformAs<T>(task: i32, slot: usize, line: Line, done: i32): i32 {
  const first = task * layersPerTask;
  const stepBetweenRows = sqrt(rows > 1 ? rowWeight : layerWeight);
  let guess = NEAR * NEAR * cellWeight;
  for (let layer = first + done / rows; layer < min(first + layersPerTask, layers); layer++) {
    if (rows > 1) transformPlane<T>(line, layer);
    setUpLine(line, width, cellWeight, wrapsCells);
    for (let row = done % rows; row < rows; row++, done++) {
      const sites = rows > 1 ? planeSites<T>(line, row) : areaOf(line, Area.Sites);
      if (rows > 1) copyBytes(line.heights, planeRow<T>(line, row), width * sizeof<T>());
      else measureColumns<T>(layer, 0, line.heights, sites);
      // A cell of the next row is at most one step further from its site.
      const furthest = sqrt(transformLine<T>(line, guess)) + stepBetweenRows;
      guess = 1.001 * furthest * furthest;
      if (multiLabel) stopAtChanges<T>(line, cellChanges, (layer * rows + row) * width, 1);
      stopAtBorder<T>(line, layer, row);
      if (sizeof<T>() == 4 && mayPassCeiling && furthest == Infinity && reachesCeiling(line))
        return done;
      writeRow<T>(line, sites, slot, done * width, layer * rows + row);
    }
  }
  return -1;
}

export function transformLayers(task: i32, slot: usize, scratch: usize): void {
  const line = changetype<Line>(scratch);
  const done = precise ? 0 : transformAs<i32>(task, slot, line, 0);
  if (done >= 0) transformAs<f64>(task, slot, line, done);
  if (output != Output.RunPeaks) return;
  const first = task * layersPerTask;
  listRunPeaks(slot, first * rows, min(layersPerTask, layers - first) * rows);
}
