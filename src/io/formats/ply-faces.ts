// The faces of a PLY file.
import type { Coordinates } from "../../core/cloud.js";
import { bytesOf } from "../../core/dtype.js";
import { checkTriangleCount } from "../../core/mesh.js";
import { rangeOnThreads } from "../../cpu/arrays.js";
import { allocateForLoop } from "../../cpu/loops.js";
import { viewOf } from "../binary/bytes.js";
import { readLines } from "../binary/lines.js";
import { ANY_ROW, type RowForm, type ScannedRows, SPACED_INTEGERS } from "../binary/plain-rows.js";
import { type ByteSource, readRange } from "../binary/source.js";
import { getValue } from "../binary/struct.js";
import { readRecords } from "../cloud/records.js";
import { corrupt, cutShort } from "../faults.js";
import { firstStrayIndex } from "../mesh/outgoing.js";
import { Polygons, strayIndex } from "../mesh/polygons.js";
import { type Element, mayBeTriangles, type Property, TRIANGLE_BYTES } from "./ply-elements.js";

/** Where the faces are: bytes of a binary file, or the lines of a text that follow `before` others. */
export type FacePlace = { start: number } & (
  { end: number; littleEndian: boolean } | { before: number }
);

const TRIANGLE_ROW: RowForm = {
  ...SPACED_INTEGERS,
  prefix: "3 ",
  width: 3,
  fields: [{ dtype: "uint32", columns: [0, 1, 2] }],
};

/** Reads one face. `next` gives the value that follows, of that type. */
function addFace(
  polygons: Polygons,
  { properties }: Element,
  corners: Property,
  vertices: number,
  next: (dtype: Property["dtype"]) => number,
): void {
  for (const property of properties) {
    for (let left = property.lengthType ? next(property.lengthType) : 1; left > 0; left--) {
      const value = next(property.dtype);
      if (property !== corners) continue;
      if (!(Number.isInteger(value) && value >= 0 && value < vertices))
        throw strayIndex(value, vertices);
      polygons.addCorner(value);
    }
  }
  polygons.endPolygon();
}

/** The usual file has only triangles. Gives undefined for any other. */
async function readTriangles(
  source: ByteSource,
  face: Element,
  offset: number,
  end: number,
  threads?: number,
): Promise<Uint32Array | undefined> {
  if (!mayBeTriangles(face, end - offset)) return undefined;
  const [{ count }, stride] = [face, TRIANGLE_BYTES];
  const [sizes, indices] = [allocateForLoop("uint8", count), allocateForLoop("uint32", count, 3)];
  const fields = [
    { offset: 0, width: 1, data: sizes },
    { offset: 1, width: 3, data: indices },
  ];
  await readRecords(source, { offset, count, stride, littleEndian: true }, fields, threads);
  return rangeOnThreads(sizes).every((size) => size === 3) ? indices : undefined;
}

export async function readFaces(
  source: ByteSource,
  face: Element,
  place: FacePlace,
  positions: Coordinates,
  threads?: number,
): Promise<Uint32Array> {
  const corners = face.properties.find(
    ({ name, lengthType }) => lengthType && /^vertex_ind(ex|ices)$/.test(name),
  );
  if (!corners) throw corrupt("its faces have no list vertex_indices");
  checkTriangleCount(face.count);
  const [vertices, polygons] = [positions.length / 3, new Polygons()];
  if ("before" in place) {
    let row = -place.before;
    const forms = [TRIANGLE_ROW, ANY_ROW];
    const take = ({ count, arrays: [indices] }: ScannedRows): boolean => {
      if (row + count > 0 && row < face.count) {
        const areFaces = row >= 0 && row + count <= face.count && face.properties.length === 1;
        if (!areFaces || !indices || firstStrayIndex(indices as Uint32Array, vertices) >= 0)
          return false;
        polygons.addTriangles(indices);
      }
      row += count;
      return true;
    };
    for await (const lines of readLines(source, place.start, { forms, threads, take })) {
      for (const line of lines) {
        if (line.trim() === "" || row++ < 0 || row > face.count) continue;
        const words = line.trim().split(/\s+/).reverse();
        addFace(polygons, face, corners, vertices, () => {
          if (words.length === 0) throw corrupt(`face ${row} of ${face.count} is cut short`);
          return Number(words.pop());
        });
      }
    }
    if (row < face.count)
      throw corrupt(`the file is cut short: it has ${Math.max(row, 0)} of ${face.count} faces`);
    return polygons.toIndices(positions);
  }
  const { start, end, littleEndian } = place;
  const triangles = littleEndian
    ? await readTriangles(source, face, start, end, threads)
    : undefined;
  if (triangles) {
    const stray = firstStrayIndex(triangles, vertices);
    if (stray >= 0) throw strayIndex(triangles[stray] | 0, vertices);
    return triangles;
  }
  const view = viewOf(await readRange(source, start, end - start));
  let at = 0;
  const next = (dtype: Property["dtype"]): number => {
    if ((at += bytesOf(dtype)) > view.byteLength) throw cutShort(start + at, end);
    return Number(getValue(view, at - bytesOf(dtype), dtype, littleEndian));
  };
  for (let row = 0; row < face.count; row++) addFace(polygons, face, corners, vertices, next);
  return polygons.toIndices(positions);
}
