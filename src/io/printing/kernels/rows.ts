// Prints the rows of a table, whose separators are columns of text like any other.
import { printSigned, printUnsigned } from "./digits";
import { printFloat32, printFloat64 } from "./floats";
import { COLUMN_WORDS, FLOAT32, FLOAT64, MIXED, SIGNED } from "./layout";

// @inline
function printMixed(at: usize, value: usize): usize {
  const text = <usize>load<u32>(value);
  if (text == 0) return printFloat64(at, load<f64>(value, 8));
  const length = <usize>load<u32>(value, 4);
  for (let done: usize = 0; done < length; done += 16) {
    v128.store(at + done, v128.load(text + done));
  }
  return at + length;
}

// @inline
function printValue(at: usize, kind: u32, width: u32, value: usize): usize {
  if (kind == MIXED) return printMixed(at, value);
  if (kind == FLOAT64) return printFloat64(at, load<f64>(value));
  if (kind == FLOAT32) return printFloat32(at, load<f32>(value));
  // An integer of any width is loaded as 64 bits, and the bytes beyond it are shifted out.
  const excess = <u64>(64 - 8 * width);
  const bits = load<u64>(value) << excess;
  if (kind == SIGNED) return printSigned(at, (<i64>bits) >> (<i64>excess));
  return printUnsigned(at, bits >> excess);
}

/** A column of width zero has the same value in every row. */
export function printRows(at: usize, columns: usize, columnCount: u32, rows: u32): usize {
  const end = columns + <usize>(4 * COLUMN_WORDS * columnCount);
  for (let row: u32 = 0; row < rows; row++) {
    for (let column = columns; column < end; column += 4 * COLUMN_WORDS) {
      const width = load<u32>(column, 4);
      at = printValue(at, load<u32>(column), width, <usize>(load<u32>(column, 8) + row * width));
    }
  }
  return at;
}
