// The vertices and faces of a Wavefront OBJ file, with the vertices' colours.
import { show } from "../../core/errors.js";
import { rangeOf } from "../../core/value-range.js";
import { utf8 } from "../binary/bytes.js";
import { parseNumber, readLines } from "../binary/lines.js";
import {
  type RowForm,
  type ScannedRows,
  scanRow,
  SPACED_DECIMALS,
  SPACED_INTEGERS,
} from "../binary/plain-rows.js";
import type { ByteSource } from "../binary/source.js";
import type { CloudFile, OutgoingCloud, ReadCloudOptions } from "../cloud-types.js";
import { corrupt, unsupported } from "../faults.js";
import { GrowingList, Polygons, strayIndex } from "../mesh/polygons.js";
import { sendable } from "../pool/pool.js";
import { printParts } from "../printing/parts.js";
import type { TextPart } from "../printing/template.js";

const SPACE = " ".charCodeAt(0);
const COLOURS = ["red", "green", "blue"];

const XYZ = { dtype: "float64", columns: [0, 1, 2] } as const;
const FORMS: RowForm[] = [
  { ...SPACED_INTEGERS, prefix: "f ", width: 3, fields: [{ ...XYZ, dtype: "uint32", base: 1 }] },
  { ...SPACED_DECIMALS, prefix: "v ", width: 3, fields: [XYZ] },
  { ...SPACED_DECIMALS, prefix: "v ", width: 6, fields: [XYZ, { ...XYZ, columns: [3, 4, 5] }] },
];

class ObjReader {
  readonly coordinates = new GrowingList("float64");
  readonly colours = new GrowingList("float64");
  readonly polygons = new Polygons();
  /** A face may name a vertex that comes later. */
  highest = 0;
  isBlank = true;
  private readonly row = new Float64Array(3);

  private addVertex(rest: string): void {
    if (scanRow(rest, SPACED_DECIMALS, this.row))
      return this.row.forEach((value) => this.coordinates.push(value));
    const numbers = rest.trim().split(/\s+/).map(parseNumber);
    if (numbers.length < 3 || numbers.includes(undefined))
      throw corrupt(`a vertex is ${show(rest)}, and not three numbers`);
    numbers.slice(0, 3).forEach((value) => this.coordinates.push(value!));
    if (numbers.length >= 6) numbers.slice(3, 6).forEach((value) => this.colours.push(value!));
  }

  private addCorner(number: number): void {
    const vertices = this.coordinates.length / 3;
    const index = number < 0 ? vertices + number : number - 1;
    if (index < 0 || !Number.isInteger(index)) throw strayIndex(number, vertices);
    this.highest = Math.max(this.highest, index + 1);
    this.polygons.addCorner(index);
  }

  private addFace(rest: string): void {
    if (scanRow(rest, SPACED_INTEGERS, this.row))
      this.row.forEach((number) => this.addCorner(number));
    else {
      for (const word of rest.match(/\S+/g) ?? []) {
        if (!/^[-+]?\d+(\/|$)/.test(word))
          throw corrupt(`a face has ${show(word)} where an index belongs`);
        this.addCorner(parseInt(word));
      }
    }
    this.polygons.endPolygon();
  }

  addRows({ form, arrays: [values, colours] }: ScannedRows): void {
    this.isBlank = false;
    if (FORMS[form].prefix === "f ") {
      this.highest = Math.max(this.highest, rangeOf(values)[1] + 1);
      this.polygons.addTriangles(values);
    } else {
      this.coordinates.append(values);
      this.colours.append(colours ?? []);
    }
  }

  addLine(whole: string): void {
    const comment = whole.indexOf("#");
    const line = (comment < 0 ? whole : whole.slice(0, comment)).trimStart();
    this.isBlank &&= line === "";
    if (line.length > 1 && line.charCodeAt(1) > SPACE) {
      if (line.startsWith("surf "))
        throw unsupported("curved surfaces are not read: export polygons");
    } else if (line[0] === "v") this.addVertex(line.slice(2));
    else if (line[0] === "f") this.addFace(line.slice(2));
  }
}

export async function readCloud(
  source: ByteSource,
  { threads }: ReadCloudOptions,
): Promise<CloudFile> {
  const reader = new ObjReader();
  let continued = "";
  const take = (rows: ScannedRows): boolean => {
    if (!continued) reader.addRows(rows);
    return !continued;
  };
  for await (const lines of readLines(source, 0, { forms: FORMS, threads, take })) {
    for (const line of lines) {
      if (line.endsWith("\\") && !line.includes("#")) continued += `${line.slice(0, -1)} `;
      else {
        reader.addLine(continued + line);
        continued = "";
      }
    }
  }
  if (continued) throw corrupt("the file is cut short inside a line");
  const [positions, colours] = [reader.coordinates.toArray(), reader.colours.toArray()];
  const vertices = positions.length / 3;
  if (vertices === 0 && !reader.isBlank) throw corrupt("it has no vertex");
  if (reader.highest > vertices) throw strayIndex(reader.highest, vertices);
  const full = colours.some((value) => value > 1) ? 1 : 255;
  const channels = (colours.length === positions.length && vertices > 0 ? COLOURS : []).map(
    (name, channel) => [
      name,
      new Uint8Array(vertices).map((_, vertex) => Math.round(full * colours[3 * vertex + channel])),
    ],
  );
  const indices = reader.polygons.toIndices(positions);
  return {
    positions,
    attributes: Object.fromEntries(channels),
    ...(indices.length > 0 && { indices }),
    meta: { format: "obj" },
  };
}

const ROWS_PER_PART = 2 ** 14;

/** Lines of a keyword and three values each, for the rows from `start` up to `end`. */
function* rowsOf(
  keyword: string,
  values: Float32Array | Float64Array | Uint32Array,
  [start, end]: readonly number[],
  base: number,
): Generator<TextPart> {
  for (let first = start; first < end; first += ROWS_PER_PART) {
    const rows = Math.min(ROWS_PER_PART, end - first);
    const triples = sendable(values.subarray(3 * first, 3 * (first + rows)));
    yield { template: [keyword, { triples, base }, "\n"], rows, values: 3 * rows };
  }
}

/** Each label is an object of its own. */
export async function* writeCloud({
  count,
  positions,
  indices = new Uint32Array(),
  parts,
  threads,
}: OutgoingCloud): AsyncGenerator<Uint8Array> {
  function* texts(): Generator<TextPart> {
    for (const part of parts ?? [{ vertices: [0, count], triangles: [0, indices.length / 3] }]) {
      if ("label" in part) yield { template: [`o label_${part.label}\n`], rows: 1, values: 0 };
      yield* rowsOf("v", positions, part.vertices, 0);
      yield* rowsOf("f", indices, part.triangles, 1);
    }
  }
  yield utf8("# Written by vicinal\n");
  yield* printParts(texts(), threads, positions.length + indices.length);
}
