// The ground filter's passes over its rasters. `ops/ground/filter.ts` says what each does.
import { EMPTY, STEPS_ACROSS, STEPS_UP } from "./layout";
import { height, other, setting, source, target, taskRows, width } from "./uniforms";

// @inline
function addressOf(raster: usize, x: i32, y: i32): usize {
  return raster + ((y * width + x) << 2);
}

/** Cells beyond the edge take the value of the edge's cells. */
// @inline
export function cellOf(raster: usize, columns: i32, rows: i32, x: i32, y: i32): i32 {
  return load<i32>(
    raster + ((min(max(y, 0), rows - 1) * columns + min(max(x, 0), columns - 1)) << 2),
  );
}

// @inline
function between(a: i32, b: i32, steps: i32): i32 {
  return a + i32((i64(b - a) * steps) >> 8);
}

/** The height at a place that is given in steps, from the four nearest centres. */
// @inline
export function heightAt(raster: usize, columns: i32, rows: i32, across: i32, along: i32): i32 {
  const x = (across - STEPS_ACROSS / 2) >> 8;
  const y = (along - STEPS_ACROSS / 2) >> 8;
  const xSteps = (across - STEPS_ACROSS / 2) & 255;
  const before = between(
    cellOf(raster, columns, rows, x, y),
    cellOf(raster, columns, rows, x + 1, y),
    xSteps,
  );
  const after = between(
    cellOf(raster, columns, rows, x, y + 1),
    cellOf(raster, columns, rows, x + 1, y + 1),
    xSteps,
  );
  return between(before, after, (along - STEPS_ACROSS / 2) & 255);
}

// @inline
function endOf(task: i32, rows: i32): i32 {
  return min((task + 1) * taskRows, rows);
}

export function countCells(task: i32): void {
  let count: u32 = 0;
  const end = addressOf(source, 0, endOf(task, height));
  for (let at = addressOf(source, 0, task * taskRows); at < end; at += 4) {
    count += u32(load<i32>(at) != EMPTY);
  }
  atomic.add<u32>(target, count);
}

const PIT_REACH: i32 = 3;
const LEAST_COMPANY: i32 = 4;
const LEAST_SURROUNDINGS: i32 = 10;

function isPit(x: i32, y: i32, own: i32): bool {
  let level = -1;
  let company = -1;
  for (let row = max(y - PIT_REACH, 0); row <= min(y + PIT_REACH, height - 1); row++) {
    const last = addressOf(source, min(x + PIT_REACH, width - 1), row);
    for (let at = addressOf(source, max(x - PIT_REACH, 0), row); at <= last; at += 4) {
      const isHeld = i32(load<i32>(at) != EMPTY);
      company += isHeld;
      level += isHeld & i32(abs(load<i32>(at) - own) <= STEPS_UP);
    }
    if (level >= setting) return false;
  }
  return setting > 1 || company >= LEAST_COMPANY;
}

export function dropPits(task: i32): void {
  for (let y = task * taskRows; y < endOf(task, height); y++) {
    for (let x = 0; x < width; x++) {
      const own = load<i32>(addressOf(source, x, y));
      store<i32>(addressOf(target, x, y), own == EMPTY || isPit(x, y, own) ? EMPTY : own);
    }
  }
}

/** Whether a cell lies deep below its surroundings, with fewer than `mostLevel` others at its height. */
function isSunken(x: i32, y: i32, own: i32, mostLevel: i32): bool {
  let company = -1;
  let level = -1;
  let notAbove = -1;
  let farAbove = 0;
  for (let row = max(y - PIT_REACH, 0); row <= min(y + PIT_REACH, height - 1); row++) {
    const last = addressOf(source, min(x + PIT_REACH, width - 1), row);
    for (let at = addressOf(source, max(x - PIT_REACH, 0), row); at <= last; at += 4) {
      const isHeld = i32(load<i32>(at) != EMPTY);
      const rise = load<i32>(at) - own;
      company += isHeld;
      level += isHeld & i32(abs(rise) <= STEPS_UP / 4);
      notAbove += isHeld & i32(rise <= STEPS_UP / 4);
      farAbove += isHeld & i32(rise > STEPS_UP);
    }
    if (level >= mostLevel || notAbove >= PIT_REACH * (PIT_REACH + 1)) return false;
  }
  return company >= LEAST_SURROUNDINGS && 4 * notAbove < company && 2 * farAbove >= company;
}

export function findSunken(task: i32): void {
  for (let y = task * taskRows; y < endOf(task, height); y++) {
    for (let x = 0; x < width; x++) {
      const own = load<i32>(addressOf(source, x, y));
      const isFound = own != EMPTY && isSunken(x, y, own, setting);
      const before = other ? load<i32>(addressOf(other, x, y)) : EMPTY;
      store<i32>(addressOf(target, x, y), isFound ? own + STEPS_UP / 2 : before);
    }
  }
}

export function halve(task: i32): void {
  const columns = (width + 1) >> 1;
  for (let y = task * taskRows; y < endOf(task, (height + 1) >> 1); y++) {
    for (let x = 0; x < columns; x++) {
      let sum = 0;
      let count = 0;
      for (let row = 2 * y; row < min(2 * y + 2, height); row++) {
        for (let column = 2 * x; column < min(2 * x + 2, width); column++) {
          const value = load<i32>(addressOf(source, column, row));
          sum += max(value, 0);
          count += i32(value != EMPTY);
        }
      }
      store<i32>(target + ((y * columns + x) << 2), count ? sum / count : EMPTY);
    }
  }
}

export function spread(task: i32): void {
  const half = STEPS_ACROSS / 2;
  for (let y = task * taskRows; y < endOf(task, height); y++) {
    for (let x = 0; x < width; x++) {
      let value = load<i32>(addressOf(source, x, y));
      if (value == EMPTY) {
        value = heightAt(
          other,
          (width + 1) >> 1,
          (height + 1) >> 1,
          half * x + half / 2,
          half * y + half / 2,
        );
      }
      store<i32>(addressOf(target, x, y), value);
    }
  }
}

export function relax(task: i32): void {
  for (let y = task * taskRows; y < endOf(task, height); y++) {
    for (let x = 0; x < width; x++) {
      let value = load<i32>(addressOf(source, x, y));
      if (value == EMPTY) {
        value = cellOf(other, width, height, x - 1, y) + cellOf(other, width, height, x + 1, y);
        value += cellOf(other, width, height, x, y - 1) + cellOf(other, width, height, x, y + 1);
        value = (value + 2) >> 2;
      }
      store<i32>(addressOf(target, x, y), value);
    }
  }
}

// @inline
function extreme(isMax: bool, a: v128, b: v128, c: v128): v128 {
  return isMax ? i32x4.max_s(i32x4.max_s(a, b), c) : i32x4.min_s(i32x4.min_s(a, b), c);
}

/** Of four cells, whose neighbours in the row lie `before` and `after` bytes away. */
// @inline
function extremesAt(
  isMax: bool,
  isSquare: bool,
  at: usize,
  up: usize,
  down: usize,
  before: usize,
  after: usize,
): v128 {
  const middle = extreme(isMax, v128.load(at - up), v128.load(at), v128.load(at + down));
  if (!isSquare) return extreme(isMax, v128.load(at - before), middle, v128.load(at + after));
  const left = at - before;
  const right = at + after;
  return extreme(
    isMax,
    extreme(isMax, v128.load(left - up), v128.load(left), v128.load(left + down)),
    middle,
    extreme(isMax, v128.load(right - up), v128.load(right), v128.load(right + down)),
  );
}

// @inline
function takeRow(isMax: bool, isSquare: bool, y: i32): void {
  const up: usize = y > 0 ? 4 * width : 0;
  const down: usize = y + 1 < height ? 4 * width : 0;
  const first = addressOf(source, 0, y);
  const last = first + 4 * (width - 1);
  const shift = target - source;
  let at = first + 4;
  for (; at + 16 <= last; at += 16)
    v128.store(at + shift, extremesAt(isMax, isSquare, at, up, down, 4, 4));
  for (at = min(at, last); at <= last; at += 4) {
    v128.store32_lane(
      at + shift,
      extremesAt(isMax, isSquare, at, up, down, at > first ? 4 : 0, at < last ? 4 : 0),
      0,
    );
  }
  v128.store32_lane(
    first + shift,
    extremesAt(isMax, isSquare, first, up, down, 0, first < last ? 4 : 0),
    0,
  );
}

export function takeExtremes(task: i32): void {
  for (let y = task * taskRows; y < endOf(task, height); y++) {
    if (setting == 0) takeRow(false, false, y);
    else if (setting == 1) takeRow(true, false, y);
    else if (setting == 2) takeRow(false, true, y);
    else takeRow(true, true, y);
  }
}

export function markObjects(task: i32): void {
  const end = addressOf(0, 0, endOf(task, height));
  for (let at = addressOf(0, 0, task * taskRows); at < end; at += 4) {
    if (load<i32>(source + at) - load<i32>(other + at) > setting) store<i32>(target + at, EMPTY);
  }
}
