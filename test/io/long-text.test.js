// Text files of many blocks, which threads scan: the values, and the lines that errors name, are those of a plain reading.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { decodeCloud } from "vicinal/io";
import { hash } from "../../bench/workloads.js";

/** The ways in which programs print a number. */
const SPELLINGS = [
  (x) => x.toFixed(3),
  (x) => x.toExponential(18),
  (x) => String(x),
  (x) => x.toExponential(2).toUpperCase(),
  (x) => String(Math.round(x)),
];
const wordAt = (i) => SPELLINGS[hash(i + 7) % SPELLINGS.length](((hash(i) % 2e6) - 1e6) / 7);
const rowsOf = (count) =>
  Array.from({ length: count }, (_, i) => [
    ...[0, 1, 2].map((axis) => wordAt(3 * i + axis)),
    String(i % 256),
  ]);
/** As text they take 18 MB, which is enough for two threads. */
const ROWS = rowsOf(400_000);
/** These fill five blocks. */
const FEWER = ROWS.slice(0, 110_000);

const positionsOf = (rows, type = Float64Array) =>
  new type(rows.flatMap((row) => row.slice(0, 3).map(Number)));
const linesOf = (rows, delimiter = " ") => rows.map((row) => row.join(delimiter));
const read = (name, lines, options, lineEnd = "\n") =>
  decodeCloud(new File([lines.join(lineEnd) + lineEnd], name), options);

describe("CSV", () => {
  const table = (rows) => ["x,y,z,red", ...linesOf(rows, ",")];

  test("threads give each number as JavaScript reads it", async () => {
    const lines = table(ROWS);
    assert.ok(lines.join("\n").length > 2 ** 24);
    for (const options of [{ threads: 1 }, { threads: 2, shared: true }]) {
      const { positions, attributes } = await read("a.csv", lines, options);
      assert.deepEqual(positions, positionsOf(ROWS));
      assert.deepEqual(attributes, { red: Uint8Array.from(ROWS, (row) => row[3]) });
    }
  });

  test("any line ends, and decimal commas", async () => {
    const lines = linesOf(FEWER, ";").map((line) => line.replaceAll(".", ","));
    for (const lineEnd of ["\r\n", "\r", "\r\r\n"]) {
      const { positions } = await read("a.csv", ["x;y;z;red", ...lines], {}, lineEnd);
      assert.deepEqual(positions, positionsOf(FEWER));
    }
  });

  test("odd lines among plain ones keep their place", async () => {
    const rows = FEWER.with(60_000, ["1", "2", "3", "007"]);
    const lines = table(rows).toSpliced(30_000, 0, "# moved", "", "x,y,z,red");
    const { positions, text } = await read("a.csv", lines, { attributes: [] });
    assert.deepEqual(positions, positionsOf(rows));
    assert.deepEqual(
      text.red,
      rows.map((row) => row[3]),
    );
  });

  test("an error names its line", async () => {
    await assert.rejects(read("a.csv", table(FEWER).with(100_000, "1,2,3e,4")), /line 100001 has/);
  });

  test("a quoted cell may hold a whole block of numbers", async () => {
    const inside = Array(900).fill(`1,2,${"0".repeat(3000)}.5`);
    const cell = ["a", ...inside, "b"].join("\n");
    const lines = ["x,y,z,note", "1,2,3,first", `4,5,6,"${cell}"`];
    const { positions, text } = await read("a.csv", lines);
    assert.deepEqual(
      [[...positions], text.note],
      [
        [1, 2, 3, 4, 5, 6],
        ["first", cell],
      ],
    );
  });

  test("a column without a name is kept, though it begins late", async () => {
    const lines = linesOf(FEWER, ",").map((line, i) => `${line},${i < 2000 ? "" : i}`);
    const { text } = await read("a.csv", ["x,y,z,red,", ...lines]);
    assert.deepEqual(
      text.column_5,
      FEWER.map((_, i) => (i < 2000 ? "" : String(i))),
    );
  });

  test("a Latin-1 letter at the end of a block is kept", async () => {
    const opening = `x,y,z,name\n${"1,2,3,oak\n".repeat(104_850)}4,5,6,`;
    const name = `${"e".repeat(2 ** 20 - 1 - opening.length)}\xe9`;
    const rest = "7,8,9,le h\xeatre pr\xe8s de la for\xeat\n".repeat(50);
    const bytes = Buffer.from(`${opening}${name}\n${rest}`, "latin1");
    const { text } = await decodeCloud(new File([bytes], "a.csv"));
    assert.equal(text.name[104_850], name);
  });
});

describe("meshes", () => {
  const count = FEWER.length;
  const FACES = Array.from({ length: 200_000 }, (_, i) =>
    [0, 1, 2].map((corner) => hash(3 * i + corner) % count),
  );
  const ply = (rows, faces) => [
    ...["ply", "format ascii 1.0", `element vertex ${count}`],
    ...[..."xyz"].map((axis) => `property float ${axis}`),
    ...["property uchar red", `element face ${FACES.length}`],
    ...["property list uchar int vertex_indices", "end_header"],
    ...linesOf(rows),
    ...faces.map((face) => `3 ${face.join(" ")}`),
  ];
  const obj = (faces, base = 1) => [
    ...FEWER.map((row) => `v ${row.slice(0, 3).join(" ")}`),
    ...faces.map((face) => `f ${face.map((index) => index + base).join(" ")}`),
  ];
  const withFaces = { faces: true };
  const STRAY = FACES.with(100_000, [0, 1, count]);

  test("PLY", async () => {
    const { positions, attributes, indices } = await read("a.ply", ply(FEWER, FACES), withFaces);
    assert.deepEqual(positions, positionsOf(FEWER, Float32Array));
    assert.deepEqual(attributes, { red: Uint8Array.from(FEWER, (row) => row[3]) });
    assert.deepEqual(indices, new Uint32Array(FACES.flat()));
  });

  test("a faulty PLY", async () => {
    const tooRed = FEWER.with(60_000, ["1", "2", "3", "256"]);
    await assert.rejects(read("a.ply", ply(tooRed, FACES)), /point 60001 of 110000 has 256/);
    await assert.rejects(read("a.ply", ply(FEWER, FACES.slice(1))), /cut short/);
    await assert.rejects(read("a.ply", ply(FEWER, STRAY), withFaces), /the index 110000/);
  });

  test("OBJ, whose indices may count back from the end", async () => {
    for (const base of [1, -count]) {
      const { positions, indices } = await read("a.obj", obj(FACES, base), withFaces);
      assert.deepEqual(positions, positionsOf(FEWER));
      assert.deepEqual(indices, new Uint32Array(FACES.flat()));
    }
  });

  test("a faulty OBJ", async () => {
    await assert.rejects(read("a.obj", obj(STRAY)), /the index 110001/);
    await assert.rejects(read("a.obj", obj(FACES.with(100_000, [0, 1, -1]))), /the index 0/);
  });
});
