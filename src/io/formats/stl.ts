// STL, binary or as text. Each triangle has corners of its own, so equal ones are made one vertex.
import { show } from "../../core/errors.js";
import { checkTriangleCount } from "../../core/mesh.js";
import { allocateForLoop } from "../../cpu/loops.js";
import { textOf, utf8, viewOf } from "../binary/bytes.js";
import { parseNumber, readLines } from "../binary/lines.js";
import { type ByteSource, checkRange, readUpTo } from "../binary/source.js";
import { originLines, withOriginAdded } from "../cloud/local-origin.js";
import { readRecords } from "../cloud/records.js";
import type { CloudFile, OutgoingCloud, ReadCloudOptions } from "../cloud-types.js";
import { corrupt, unsupported } from "../faults.js";
import { stlRecords, welded } from "../mesh/geometry.js";
import { STL_RECORD_BYTES } from "../mesh/kernels/layout.js";
import { farMiddleOf } from "../mesh/outgoing.js";
import { GrowingList } from "../mesh/polygons.js";

const TITLE_BYTES = 80;
const HEADER_BYTES = 84;

async function readBinary(
  source: ByteSource,
  count: number,
  threads?: number,
): Promise<Float32Array> {
  checkRange(source, HEADER_BYTES, count * STL_RECORD_BYTES);
  checkTriangleCount(count);
  if (
    source.size >= HEADER_BYTES + (count + 1) * STL_RECORD_BYTES &&
    (source.size - HEADER_BYTES) % STL_RECORD_BYTES === 0
  ) {
    throw corrupt(`the header gives ${count} triangles, but the file has room for more`);
  }
  const data = allocateForLoop("float32", 9 * count);
  const records = { offset: HEADER_BYTES, count, stride: STL_RECORD_BYTES, littleEndian: true };
  await readRecords(source, records, [{ offset: 12, width: 9, data }], threads);
  return data;
}

async function readText(source: ByteSource): Promise<Float64Array> {
  const corners = new GrowingList("float64");
  let [due, facetStart, isEnded] = [0, 0, false];
  for await (const lines of readLines(source)) {
    for (const line of lines) {
      // A solid's name may be any words.
      if (/^\s*solid\b/i.test(line) && !/\bvertex\s+[-+.\d]/i.test(line)) isEnded = false;
      else {
        for (const word of line.toLowerCase().match(/\S+/g) ?? []) {
          if (due > 0) {
            const value = parseNumber(word);
            if (value === undefined)
              throw corrupt(`a vertex has ${show(word)} where a number belongs`);
            corners.push(value);
            due--;
          } else if (word === "vertex") [due, isEnded] = [3, false];
          else if (word === "endfacet") {
            if (corners.length - facetStart !== 9)
              throw corrupt(`facet ${facetStart / 9 + 1} does not have three vertices`);
            facetStart = corners.length;
          } else if (word === "endsolid" || word === "end") {
            isEnded = true;
            break;
          }
        }
      }
    }
    checkTriangleCount(facetStart / 9);
  }
  if (!isEnded || corners.length !== facetStart)
    throw corrupt("the file is cut short: it does not end in endsolid");
  return corners.toArray();
}

export async function readCloud(
  source: ByteSource,
  { threads }: ReadCloudOptions,
): Promise<CloudFile> {
  const head = await readUpTo(source, 0, 2 * HEADER_BYTES);
  const count = head.length >= HEADER_BYTES ? viewOf(head).getUint32(TITLE_BYTES, true) : 0;
  // Many binary files begin with "solid" too. Their count has a byte below any that a text has.
  const isText =
    /^\s*solid/i.test(textOf(head)) && !head.subarray(TITLE_BYTES).some((byte) => byte < 9);
  const { positions, indices } = await welded(
    await (isText ? readText(source) : readBinary(source, count, threads)),
    threads,
  );
  const title = isText ? [] : [textOf(head.subarray(0, TITLE_BYTES)).trim()];
  return {
    ...withOriginAdded({ positions, attributes: {} }, title),
    indices,
    meta: { format: "stl" },
  };
}

export async function* writeCloud(cloud: OutgoingCloud): AsyncGenerator<Uint8Array> {
  const { positions, indices = new Uint32Array(), threads } = cloud;
  if (farMiddleOf(positions)) {
    throw unsupported(
      (name) =>
        `STL holds float32, which would round these coordinates: use .ply, .obj or .glb, or add ${name("localOrigin")} auto`,
    );
  }
  const [title = "vicinal"] = originLines(cloud, "STL");
  if (title.length > TITLE_BYTES)
    throw unsupported((name) => `STL has no room for so long a ${name("localOrigin")}: round it`);
  const header = new Uint8Array(HEADER_BYTES);
  header.set(utf8(title.padEnd(TITLE_BYTES)));
  viewOf(header).setUint32(TITLE_BYTES, indices.length / 3, true);
  yield header;
  yield await stlRecords({ positions, indices }, threads);
}
