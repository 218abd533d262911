// Prints the geometry of each label's outline, and lists the texts as a mixed column at `texts`.
// The lists of offsets are those of `Outlines`. The addresses of all but the first may lie before
// their data, since only the items that these labels need are in memory.
import { printByte } from "./digits";
import { printFloat64 } from "./floats";
import { MIXED_BYTES } from "./layout";

const OPEN: u8 = 0x5b;
const CLOSE: u8 = 0x5d;
const COMMA: u8 = 0x2c;
const SPACE: u8 = 0x20;
const MOVE_TO: u8 = 0x4d;
const CLOSE_PATH: u8 = 0x5a;
/** The word "null", with the first letter in the lowest byte. */
const NULL_TEXT: u32 = 0x6c6c756e;

// @inline
function offsetAt(offsets: usize, index: u32): u32 {
  return load<u32>(offsets + ((<usize>index) << 2));
}

// @inline
function listText(texts: usize, row: u32, start: usize, end: usize): void {
  store<u32>(texts + <usize>(row * MIXED_BYTES), <u32>start);
  store<u32>(texts + <usize>(row * MIXED_BYTES), <u32>(end - start), 4);
}

/** Each item of a JSON array is printed with a comma after it, and the last comma is replaced. */
// @inline
function printClose(at: usize): usize {
  return printByte(printByte(at - usize(load<u8>(at - 1) == COMMA), CLOSE), COMMA);
}

/** JSON has no negative zero, and writes null for a number that is not finite. */
// @inline
function printJsonNumber(at: usize, value: f64): usize {
  if (isFinite(value)) return printFloat64(at, value == 0 ? 0 : value);
  store<u32>(at, NULL_TEXT);
  return at + 4;
}

function printPosition(at: usize, point: usize, placement: usize, axes: u32): usize {
  const x = load<f64>(point);
  const y = load<f64>(point, 8);
  at = printByte(at, OPEN);
  for (let row = placement; row < placement + <usize>(24 * axes); row += 24) {
    const coordinate = load<f64>(row) * x + load<f64>(row, 8) * y + load<f64>(row, 16);
    at = printByte(printJsonNumber(at, coordinate), COMMA);
  }
  return printClose(at);
}

/**
 * Prints the coordinates of a GeoJSON Polygon, or of a MultiPolygon unless there is exactly one.
 * `placement` has the weights of x and y and a constant for each of the `axes`.
 */
export function printCoordinates(
  at: usize,
  texts: usize,
  rows: u32,
  polygonOffsets: usize,
  ringOffsets: usize,
  pointOffsets: usize,
  xy: usize,
  placement: usize,
  axes: u32,
  isMirrored: bool,
): void {
  for (let row: u32 = 0; row < rows; row++) {
    const start = at;
    const firstPolygon = offsetAt(polygonOffsets, row);
    const endPolygon = offsetAt(polygonOffsets, row + 1);
    const isMulti = endPolygon - firstPolygon != 1;
    if (isMulti) at = printByte(at, OPEN);
    for (let polygon = firstPolygon; polygon < endPolygon; polygon++) {
      at = printByte(at, OPEN);
      const endRing = offsetAt(ringOffsets, polygon + 1);
      for (let ring = offsetAt(ringOffsets, polygon); ring < endRing; ring++) {
        const first = offsetAt(pointOffsets, ring);
        const end = offsetAt(pointOffsets, ring + 1);
        at = printByte(at, OPEN);
        for (let step = first; step < end; step++) {
          const point = isMirrored ? first + end - 1 - step : step;
          at = printPosition(at, xy + ((<usize>point) << 4), placement, axes);
        }
        at = printClose(at);
      }
      at = printClose(at);
    }
    if (isMulti) at = printClose(at);
    listText(texts, row, start, --at);
  }
}

/** Prints the data of an SVG path, with the image's corner at zero. */
export function printPaths(
  at: usize,
  texts: usize,
  rows: u32,
  polygonOffsets: usize,
  ringOffsets: usize,
  pointOffsets: usize,
  xy: usize,
): void {
  for (let row: u32 = 0; row < rows; row++) {
    const start = at;
    const endRing = offsetAt(ringOffsets, offsetAt(polygonOffsets, row + 1));
    for (let ring = offsetAt(ringOffsets, offsetAt(polygonOffsets, row)); ring < endRing; ring++) {
      const first = offsetAt(pointOffsets, ring);
      const end = offsetAt(pointOffsets, ring + 1);
      at = printByte(at, MOVE_TO);
      // The last point repeats the first, and closing the path takes its place.
      for (let point = first; point + 1 < end; point++) {
        const position = xy + ((<usize>point) << 4);
        if (point > first) at = printByte(at, SPACE);
        at = printByte(printFloat64(at, load<f64>(position) + 0.5), SPACE);
        at = printFloat64(at, load<f64>(position, 8) + 0.5);
      }
      at = printByte(at, CLOSE_PATH);
    }
    listText(texts, row, start, at);
  }
}
