// Moves a chunk's points between their records and a column for each field, both in the chunk's slot.
import { u32At } from "../../../../cpu/kernels/access";
import {
  FIELD_BITS,
  FIELD_BYTES,
  FIELD_COLUMN,
  FIELD_OFFSET,
  FIELD_SHIFT,
  FIELD_WORDS,
  RECORDS_OFFSET,
  SLOT_POINTS,
} from "./layout";
import {
  fieldCount,
  fields,
  isFloat64,
  isWriting,
  lattice,
  positionsOffset,
  stride,
} from "./uniforms";

/** The records of this many points stay in the first-level cache while each field is moved in turn. */
const BATCH_POINTS: u32 = 256;

// @inline
function copyEach<T>(to: usize, toStep: usize, from: usize, fromStep: usize, count: u32): void {
  for (let point: u32 = 0; point < count; point++) {
    store<T>(to, load<T>(from));
    to += toStep;
    from += fromStep;
  }
}

function copyValues(
  to: usize,
  toStep: usize,
  from: usize,
  fromStep: usize,
  count: u32,
  bytes: u32,
): void {
  if (bytes == 1) copyEach<u8>(to, toStep, from, fromStep, count);
  else if (bytes == 2) copyEach<u16>(to, toStep, from, fromStep, count);
  else if (bytes == 4) copyEach<u32>(to, toStep, from, fromStep, count);
  else if (bytes == 8) copyEach<u64>(to, toStep, from, fromStep, count);
  else {
    for (let byte: u32 = 0; byte < bytes; byte++) {
      copyEach<u8>(to + byte, toStep, from + byte, fromStep, count);
    }
  }
}

function gatherBits(column: usize, record: usize, count: u32, shift: u32, bits: u32): void {
  const step = <usize>stride;
  const mask = ((<u32>1) << bits) - 1;
  for (let point: u32 = 0; point < count; point++) {
    store<u8>(column + point, ((<u32>load<u8>(record)) >> shift) & mask);
    record += step;
  }
}

function scatterBits(column: usize, record: usize, count: u32, shift: u32): void {
  const step = <usize>stride;
  for (let point: u32 = 0; point < count; point++) {
    store<u8>(record, (<u32>load<u8>(record)) | ((<u32>load<u8>(column + point)) << shift));
    record += step;
  }
}

function moveField(field: usize, slot: usize, records: usize, first: u32, count: u32): void {
  const bytes = u32At(field, FIELD_BYTES);
  const bits = u32At(field, FIELD_BITS);
  const record = records + u32At(field, FIELD_OFFSET);
  const column = slot + u32At(field, FIELD_COLUMN) + first * bytes;
  if (bits > 0) {
    if (isWriting) scatterBits(column, record, count, u32At(field, FIELD_SHIFT));
    else gatherBits(column, record, count, u32At(field, FIELD_SHIFT), bits);
  } else if (isWriting) copyValues(record, stride, column, bytes, count, bytes);
  else copyValues(column, bytes, record, stride, count, bytes);
}

/** Positions are always read as float64, but may be written from float32. */
function moveAxis(axis: u32, slot: usize, records: usize, first: u32, count: u32): void {
  const scale = load<f64>(lattice + 8 * axis);
  const offset = load<f64>(lattice + 8 * axis, 24);
  const bytes: u32 = isFloat64 ? 8 : 4;
  let coordinate = slot + positionsOffset + (3 * first + axis) * bytes;
  let record = records + 4 * axis;
  for (let point: u32 = 0; point < count; point++) {
    if (isWriting) {
      const value = isFloat64 ? load<f64>(coordinate) : <f64>load<f32>(coordinate);
      store<i32>(record, <i32>(<i64>floor((value - offset) / scale + 0.5)));
    } else {
      store<f64>(coordinate, <f64>load<i32>(record) * scale + offset);
    }
    coordinate += 3 * bytes;
    record += stride;
  }
}

/** Fills the records from the columns when writing, and the columns from the records when reading. */
export function moveColumns(_task: u32, slot: usize): void {
  const points = u32At(slot, SLOT_POINTS);
  for (let first: u32 = 0; first < points; first += BATCH_POINTS) {
    const count = min(BATCH_POINTS, points - first);
    const records = slot + RECORDS_OFFSET + first * stride;
    if (isWriting) memory.fill(records, 0, count * stride);
    for (let axis: u32 = 0; axis < 3; axis++) moveAxis(axis, slot, records, first, count);
    for (let field: u32 = 0; field < fieldCount; field++) {
      moveField(fields + 4 * FIELD_WORDS * field, slot, records, first, count);
    }
  }
}
