// A chunk: its first record as it is, and then the others compressed, with models that start afresh.
import { setU32, u32At } from "../../../../cpu/kernels/access";
import { closeCoder, Coder, openCoder } from "./coder";
import { moveColumns } from "./columns";
import { codeExtendedPoints } from "./extended";
import { coderOf, joinLayers, layerCount, openReaders, openWriters } from "./layers";
import { RECORDS_OFFSET, SLOT_BYTES, SLOT_DAMAGED, SLOT_POINTS } from "./layout";
import { codeLegacyPoints } from "./legacy";
import { startModels, take } from "./models";
import { isWriting, packedOffset, pointFormat, roomBytes, stride } from "./uniforms";

/** Returns the chunk's end, or 0 if it is damaged. */
function codeLegacyChunk(records: usize, count: u32, start: usize, end: usize): usize {
  const coder = changetype<Coder>(take(offsetof<Coder>()));
  openCoder(coder, start, end);
  codeLegacyPoints(coder, records, count);
  if (isWriting) closeCoder(coder);
  return isWriting || coder.next <= end ? coder.next : 0;
}

/** The same. A writer's layers wait in `room` until their sizes are known. */
function codeExtendedChunk(
  records: usize,
  count: u32,
  start: usize,
  end: usize,
  room: usize,
): usize {
  const coders = take(layerCount() * offsetof<Coder>());
  if (isWriting) openWriters(coders, records, count, room);
  else if (!openReaders(coders, start + 4, end)) return 0;
  codeExtendedPoints(coders, records, count);
  if (isWriting) {
    store<u32>(start, count);
    return joinLayers(coders, start + 4);
  }
  for (let layer: u32 = 0; layer < layerCount() && count > 1; layer++) {
    if (coderOf(coders, layer).next > coderOf(coders, layer).end) return 0;
  }
  return end;
}

export function codeChunk(task: u32, slot: usize, scratch: usize): void {
  const records = slot + RECORDS_OFFSET;
  const packed = slot + packedOffset;
  const count = u32At(slot, SLOT_POINTS);
  const given = packed + u32At(slot, SLOT_BYTES);
  if (isWriting) moveColumns(task, slot);
  memory.copy(isWriting ? packed : records, isWriting ? records : packed, stride);
  startModels(scratch + roomBytes);
  const end =
    pointFormat < 6
      ? codeLegacyChunk(records, count, packed + stride, given)
      : codeExtendedChunk(records, count, packed + stride, given, scratch);
  setU32(slot, SLOT_BYTES, end - packed);
  setU32(slot, SLOT_DAMAGED, u32(end == 0));
  if (!isWriting) moveColumns(task, slot);
}
