// Compressed frames lie in fragments, one or several for each.
import { joinParts, viewOf } from "../../binary/bytes.js";
import { corrupt } from "../../faults.js";
import { type ByteSource, checkRange, readRange } from "../../binary/source.js";
import { ITEM, SEQUENCE_END } from "./tags.js";

interface Fragment {
  offset: number;
  length: number;
}

/** How a JPEG, a JPEG 2000 stream and a JP2 file begin. */
const OPENINGS = /^(255,216,255|255,79,255,81|0,0,0,12)\b/;

async function listItems(source: ByteSource, start: number): Promise<Fragment[]> {
  const items: Fragment[] = [];
  // Some writers leave out the closing delimiter, or a part of it.
  for (let at = start; at + 8 <= source.size;) {
    const head = viewOf(await readRange(source, at, 8));
    const tag = head.getUint16(0, true) * 0x10000 + head.getUint16(2, true);
    if (tag === SEQUENCE_END) break;
    if (tag !== ITEM) throw corrupt(`its compressed frames have no item at byte ${at}`);
    const item = { offset: at + 8, length: head.getUint32(4, true) };
    checkRange(source, item.offset, item.length);
    items.push(item);
    at = item.offset + item.length;
  }
  return items;
}

/** The fragments of each frame. The first item is a table of where the frames begin, or is empty. */
export async function findFrames(
  source: ByteSource,
  start: number,
  count: number,
): Promise<Fragment[][]> {
  const [table, ...fragments] = await listItems(source, start);
  if (fragments.length < count) {
    throw corrupt(`the file is cut short: it has ${fragments.length} of its ${count} frames`);
  }
  if (count === 1) return [fragments];
  if (count === fragments.length) return fragments.map((fragment) => [fragment]);
  const listed = await readRange(source, table.offset, table.length);
  const starts = new Set(new Uint32Array(listed.buffer, 0, listed.length >> 2));
  const frames: Fragment[][] = [];
  for (const fragment of fragments) {
    const opens =
      starts.size > 0
        ? starts.has(fragment.offset - fragments[0].offset)
        : OPENINGS.test(
            String(await readRange(source, fragment.offset, Math.min(4, fragment.length))),
          );
    if (opens || frames.length === 0) frames.push([]);
    frames.at(-1)!.push(fragment);
  }
  if (frames.length < count) throw corrupt(`it has ${frames.length} of its ${count} frames`);
  return frames;
}

export async function readFrame(
  source: ByteSource,
  fragments: Fragment[],
): Promise<Uint8Array<ArrayBuffer>> {
  const parts = [];
  for (const { offset, length } of fragments) parts.push(await readRange(source, offset, length));
  return joinParts(parts);
}
