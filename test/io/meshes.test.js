// Mesh files, from texts and bytes that the tests write themselves.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Document, WebIO } from "@gltf-transform/core";
import { meshLabels, select } from "vicinal";
import { decodeCloud, decodeMesh, encodeMesh } from "vicinal/io";
import { gridOf } from "../../bench/workloads.js";
import { areaOf, normalOf, trianglesOf, volumeOf } from "../oracles/mesh.js";
import { assertClose, assertRefused } from "../support/checks.js";
import { box, ring } from "../support/meshes.js";

const FORMATS = ["stl", "obj", "ply", "glb"];
const read = (name, ...parts) => decodeMesh(new File(parts, name));
const cornersOf = (mesh) => trianglesOf(mesh).flat(2);

for (const format of FORMATS) {
  test(`${format} keeps every triangle, and is recognised without a name`, async () => {
    const mesh = ring();
    const bytes = await encodeMesh(mesh, { format });
    const found = await decodeMesh(bytes);
    assert.deepEqual(cornersOf(found).map(Math.fround), cornersOf(mesh));
    assert.deepEqual([found.positions.length, found.meta.format], [mesh.positions.length, format]);
    const cloud = await decodeCloud(bytes);
    assert.deepEqual([cloud.indices, cloud.meta.faces], [undefined, 120]);
  });

  test(`${format} keeps survey coordinates`, async () => {
    const { positions, indices } = ring();
    const far = {
      positions: Float64Array.from(positions, (at, place) => at + [5e5, 54e5, 300][place % 3]),
      indices,
    };
    if (format === "stl")
      await assertRefused(encodeMesh(far, { format }), "unsupported-format", /localOrigin/);
    const found = await decodeMesh(
      await encodeMesh(far, { format, ...(format === "stl" && { localOrigin: "auto" }) }),
    );
    assertClose(cornersOf(found), cornersOf(far), "corners", () => 1);
  });

  test(`${format} refuses to write an index out of range`, async () => {
    const { positions, indices } = box(1);
    await assertRefused(
      encodeMesh({ positions, indices: indices.with(4, 8) }, { format }),
      "invalid-input",
      /triangle 1 /,
    );
  });
}

test("a surface is written in the world's coordinates, and faces outward under a mirroring affine", async () => {
  const grid = { ...gridOf([3, 3, 4], (x, y, z) => y === 1 && z === 1 && x), spacing: [3, 2, 1] };
  const affine = [
    [0, 2, 0, 10],
    [1, 0, 0, 20],
    [0, 0, 3, 30],
    [0, 0, 0, 1],
  ];
  const surfaces = await meshLabels(grid);
  const written = (format) => encodeMesh(surfaces, { format, like: { ...grid, meta: { affine } } });
  for (const format of FORMATS) {
    const mesh = await decodeMesh(await written(format));
    assertClose([volumeOf(trianglesOf(mesh))], [3]);
    assert.deepEqual(
      [0, 1, 2].map((axis) => Math.min(...mesh.positions.filter((_, at) => at % 3 === axis))),
      [11, 20.5, 31.5],
    );
  }
  assert.deepEqual(
    [...new Set((await decodeMesh(await written("ply"))).attributes.label)],
    [1, 2, 3],
  );
  const nodes = (await new WebIO().readBinary(await written("glb"))).getRoot().listNodes();
  assert.deepEqual(
    nodes.map((node) => node.getName()),
    ["label_1", "label_2", "label_3"],
  );
  assert.match(new TextDecoder().decode(await written("obj")), /^o label_3$/m);
});

test("GLB gives each label its own box and indices, of 16 bits where those are enough", async () => {
  // The second label is a chequerboard, with more vertices than 16 bits can number.
  const valueAt = (x, y, z) => (x === 0 ? 1 : x === 33 ? 3 : 2 * ((x + y + z) % 2));
  const surfaces = await meshLabels(gridOf([28, 28, 34], valueAt));
  const bytes = await encodeMesh(surfaces, { format: "glb" });
  const meshes = (await new WebIO().readBinary(bytes)).getRoot().listMeshes();
  const primitives = meshes.map((mesh) => mesh.listPrimitives()[0]);
  assert.deepEqual(
    primitives.map((primitive) => primitive.getIndices().getComponentSize()),
    [2, 4, 2],
  );
  const corners = primitives.flatMap((primitive) =>
    cornersOf({
      positions: primitive.getAttribute("POSITION").getArray(),
      indices: primitive.getIndices().getArray(),
    }),
  );
  assert.deepEqual(
    corners,
    cornersOf(await decodeMesh(await encodeMesh(surfaces, { format: "ply" }))),
  );
  const { accessors } = (await new WebIO().binaryToJSON(bytes)).json;
  primitives.forEach((primitive, at) => {
    const vertices = primitive.getAttribute("POSITION");
    const { min, max } = accessors[2 * at];
    assert.deepEqual([min, max], [vertices.getMin([]), vertices.getMax([])]);
  });
  const joined = { ...surfaces, indices: surfaces.indices.with(0, surfaces.indices.at(-1)) };
  await assertRefused(encodeMesh(joined, { format: "glb" }), "invalid-input", /vertex of another/);
});

test("STL is read as text, and as binary under a title that begins with solid", async () => {
  const facet = (z) =>
    `FACET NORMAL 0 0 1\r\n outer loop\r\n vertex 0 0 0\r\n vertex 1e0 -0 0\r\n vertex 0 1 ${z}\r\n endloop\r\nendfacet\r\n`;
  const text = `solid my vertex part\n${facet(0)}endsolid\nsolid\n${facet(0.1)}endsolid my part`;
  const mesh = await read("a.stl", text);
  assert.deepEqual([[...mesh.indices], mesh.positions.at(-1)], [[0, 1, 2, 0, 1, 3], 0.1]);
  await assertRefused(read("a.stl", text.slice(0, -20)), "corrupt-file", /cut short/);
  await assertRefused(read("a.stl", text.replace("1e0", "nan")), "corrupt-file", /not finite/);
  const bytes = await encodeMesh(box(2), { format: "stl" });
  bytes.set(new TextEncoder().encode("solid box"));
  assertClose([volumeOf(trianglesOf(await decodeMesh(bytes)))], [8]);
  await assertRefused(read("a.stl", bytes.subarray(0, 400)), "corrupt-file", /cut short/);
});

/** An arrowhead of area 4, which a fan from its first corner would overrun. */
const CONCAVE = [
  [4, 0, 0],
  [1, 1, 0],
  [0, 4, 0],
  [0, 0, 0],
];

function assertArrowheads(mesh, count, facing) {
  const triangles = trianglesOf(mesh);
  assert.equal(areaOf(triangles), 4 * count);
  assert.deepEqual(
    triangles.map((triangle) => Math.sign(normalOf(triangle)[2])),
    facing,
  );
}

test("OBJ has polygons, negative indices, texture indices and continued lines", async () => {
  const vertices = CONCAVE.map((point) => `v ${point.join("\t")} 1 0.5 0 # red\n`).join("");
  const mesh = await read(
    "a.obj",
    `# a\nmtllib a.mtl\n${vertices}vt 0 0\nf 1/1 2/1/1 3//1 4\ng b\nf -2 -3 \\\n -4 -1\nl 1 2\n`,
  );
  assertArrowheads(mesh, 2, [1, 1, -1, -1]);
  assert.deepEqual([...mesh.attributes.green], [128, 128, 128, 128]);
  for (const [face, message] of [
    ["1 2 5", /index 5, but there are 4/],
    ["1 2 -5", /index -5/],
    ["0 1 2", /index 0/],
    ["1 2", /2 corners/],
    ["1 2 x", /"x"/],
  ]) {
    await assertRefused(read("a.obj", `${vertices}f ${face}`), "corrupt-file", message);
  }
  await assertRefused(read("a.obj", vertices), "invalid-input", /no faces/);
});

test("PLY has polygons and further properties, as text and in both byte orders", async () => {
  const header = (format) =>
    `ply\nformat ${format} 1.0\nelement vertex 4\nproperty uchar x\nproperty uchar y\nproperty uchar z\n` +
    "element face 1\nproperty uchar flag\nproperty list uchar ushort vertex_index\nproperty list uchar uchar more\nend_header\n";
  const text = (last) =>
    `${header("ascii")}${CONCAVE.map((point) => point.join(" ")).join("\n")}\n7 4 0 1 2 ${last}\n`;
  assertArrowheads(await read("a.ply", text("3 1 9")), 1, [1, 1]);
  await assertRefused(read("a.ply", text("4 1 9")), "corrupt-file", /index 4, but there are 4/);
  await assertRefused(read("a.ply", text("")), "corrupt-file", /cut short/);
  for (const order of ["big", "little"]) {
    const corners = [0, 1, 2, 3].flatMap((index) => (order === "big" ? [0, index] : [index, 0]));
    assertArrowheads(
      await read(
        "a.ply",
        header(`binary_${order}_endian`),
        Uint8Array.of(...CONCAVE.flat(), 7, 4, ...corners, 1, 9),
      ),
      1,
      [1, 1],
    );
  }
  const bytes = await encodeMesh(box(1), { format: "ply" });
  await assertRefused(decodeMesh(bytes.with(-4, 8)), "corrupt-file", /index 8/);
});

test("GLB is read with the places of its nodes, mirrors and strips", async () => {
  const document = new Document();
  const accessor = (array, type) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const buffer = document.createBuffer();
  const strip = document
    .createPrimitive()
    .setMode(5)
    .setAttribute(
      "POSITION",
      accessor(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0), "VEC3"),
    );
  const mesh = document.createMesh().addPrimitive(strip);
  const mirrored = document.createNode().setMesh(mesh).setScale([-3, 1, 1]);
  document
    .createScene()
    .addChild(document.createNode().setMesh(mesh).setTranslation([0, 0, 5]).addChild(mirrored));
  const found = await decodeMesh(await new WebIO().writeBinary(document));
  assertArrowheads(found, 1, [1, 1, 1, 1]);
  assert.ok(found.positions.every((at, place) => place % 3 < 2 || at === 5));
  strip.setIndices(accessor(Uint16Array.of(0, 1, 4), "SCALAR"));
  await assertRefused(
    decodeMesh(await new WebIO().writeBinary(document)),
    "corrupt-file",
    /index 4/,
  );
});

test("a selection of a mesh keeps the triangles whose corners all stay", () => {
  const top = select(box(2), [0, 0, 0, 0, 1, 1, 1, 1]);
  assert.deepEqual(trianglesOf(top), trianglesOf(box(2)).slice(10));
});
