import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readCloud, readGrid, writeCloud } from "vicinal/node";
import { workspace } from "../support/command.js";
import { assertNear, FIXTURES } from "../support/files.js";

/** A square, a pair high above it, and a point far away. */
const POSITIONS = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 9, 1, 0, 9, 50, 0, 0);
const INTENSITY = Uint16Array.of(10, 11, 12, 13, 14, 15, 16);

async function withCloud(context) {
  const space = workspace(context);
  await writeCloud(space.path("in.ply"), {
    positions: POSITIONS,
    attributes: { intensity: INTENSITY },
  });
  return { ...space, cloud: (name) => readCloud(space.path(name)) };
}

test("cluster keeps the attributes, and writes a table and a top view", async (context) => {
  const { json, cloud, table, path } = await withCloud(context);
  const facts = json(
    "cluster in.ply --radius 1 --min-size 2 -o out.pcd --table out.csv --preview top.png",
  );
  assert.deepEqual([facts.points, facts.count, facts.noise], [7, 2, 1]);
  const { positions, attributes } = await cloud("out.pcd");
  assert.deepEqual(positions, POSITIONS);
  assert.deepEqual(attributes, {
    intensity: INTENSITY,
    cluster: Uint32Array.of(1, 1, 1, 1, 2, 2, 0),
  });
  const rows = table("out.csv").map((row) => [row.label, row.size, row.centroid_y, row.box_max_z]);
  assert.deepEqual(rows, [
    [1, 4, 0.5, 0],
    [2, 2, 0, 9],
  ]);
  const { data, shape } = await readGrid(path("top.png"), { channel: 1 });
  const [square, pair, noise] = [0, data.length - shape[1], data.length - 1].map((at) => data[at]);
  assert.equal(new Set([0, square, pair, noise]).size, 4);

  for (const [flags, count] of [
    ["", 3],
    ["--min-points 3", 1],
    ["--max-size 2", 2],
    ["--dimensions 2", 2],
  ]) {
    assert.equal(json(`cluster in.ply --radius 1 ${flags}`).count, count, flags);
  }
});

test("cluster ids go into LAS as an extra dimension, and all else survives", async (context) => {
  const { json, path } = workspace(context);
  copyFileSync(join(FIXTURES, "extra.laz"), path("in.laz"));
  const { count } = json("cluster in.laz --radius 5 -o out.las");
  const [before, after] = [await readCloud(path("in.laz")), await readCloud(path("out.las"))];
  const { cluster, ...attributes } = after.attributes;
  assert.deepEqual([after.positions, attributes], [before.positions, before.attributes]);
  assert.equal(Math.max(...cluster), count);
  for (const key of ["scale", "offset", "crs"]) assert.deepEqual(after.meta[key], before.meta[key]);
  const described = json("info out.las");
  assert.deepEqual([described.points, described.attributes.cluster], [40, "uint32"]);
});

test("neighbors writes query, index and distance", async (context) => {
  const { json, path, run } = await withCloud(context);
  writeFileSync(path("asked.xyz"), "0 0 8\n50 3 4\n");
  const rows = (flags) => {
    json(`neighbors in.ply -o out.csv ${flags}`);
    return readFileSync(path("out.csv"), "utf8").trim().split("\n");
  };
  const asked = (flags) => rows(`--queries asked.xyz ${flags}`);
  assert.deepEqual(asked("--k 1"), ["query,index,distance", "0,4,1", "1,6,5"]);
  assert.deepEqual(asked("--k 9 --max-distance 2 --no-distances"), ["query,index", "0,4", "0,5"]);
  assert.deepEqual(asked("--radius 5").slice(1), ["0,4,1", "0,5,1.4142135", "1,6,5"]);
  assert.deepEqual(asked("--radius 5 --limit 1").slice(1), ["0,4,1", "1,6,5"]);
  assert.deepEqual(asked("--radius 0.5"), ["query,index,distance"]);
  assert.deepEqual(rows("--k 1 --exclude-self").slice(-3), ["4,5,1", "5,4,1", "6,1,49"]);
  assert.match(
    run("neighbors in.ply -o out.csv --radius 1 --limit 2").stderr,
    /left out .* 4 points/,
  );
  assert.equal(json("neighbors in.ply -o out.npy --k 1 --queries asked.xyz").pairs, 2);
  assert.deepEqual([...(await readGrid(path("out.npy"))).data], [0, 4, 1, 1, 6, 5]);
});

test("normals get the names of the output's format", async (context) => {
  const { json, cloud } = await withCloud(context);
  assert.equal(json("normals in.ply -o out.ply --radius 2").count, 4);
  assertNear([...(await cloud("out.ply")).attributes.nz.subarray(0, 4)], [1, 1, 1, 1]);
  json("normals out.ply -o out.pcd --k 3 --viewpoint 0,0,-5");
  const { attributes } = await cloud("out.pcd");
  const names = ["curvature", "intensity", "normal_x", "normal_y", "normal_z"];
  assert.deepEqual(Object.keys(attributes).sort(), names);
  assertNear(attributes.normal_z[0], -1);
});

test("denoise removes or marks the outliers", async (context) => {
  const { json, cloud } = await withCloud(context);
  assert.equal(json("denoise in.ply -o out.ply --k 1").outliers, 1);
  const { positions, attributes } = await cloud("out.ply");
  assert.deepEqual(
    [positions, attributes.intensity],
    [POSITIONS.slice(0, 18), INTENSITY.slice(0, 6)],
  );
  json("denoise in.ply -o out.ply --radius 1 --min-neighbors 2 --mark");
  assert.deepEqual([...(await cloud("out.ply")).attributes.outlier], [0, 0, 0, 0, 1, 1, 1]);
});

test("downsample keeps centroids, with the attributes of each voxel's first point", async (context) => {
  const { json, cloud } = await withCloud(context);
  assert.equal(json("downsample in.ply -o out.ply --voxel-size 4").count, 3);
  const { positions, attributes } = await cloud("out.ply");
  assert.deepEqual([...positions], [0.5, 0.5, 0, 0.5, 0, 9, 50, 0, 0]);
  assert.deepEqual([...attributes.intensity], [10, 14, 16]);
});

test("compare gives both measures, and each point's distance", async (context) => {
  const { json, cloud, path, fails } = await withCloud(context);
  await writeCloud(path("other.npy"), POSITIONS.subarray(0, 12));
  const { chamfer, hausdorff } = json("compare in.ply other.npy -o out.ply");
  assertNear([chamfer, hausdorff], [67 / 7, 49]);
  assert.deepEqual([...(await cloud("out.ply")).attributes.distance], [0, 0, 0, 0, 9, 9, 49]);
  fails("compare in.ply other.npy -o other.npy", 2, /other.npy is an input/);
  assert.deepEqual(json("info other.npy").max, [1, 1, 0]);
});

test("the flags for text clouds reach the reader", (context) => {
  const { json, path, fails } = workspace(context);
  writeFileSync(path("in.txt"), "7\t1,250\t2,500\t3\n");
  fails("info in.txt", 1, /--decimal/);
  assert.deepEqual(json("info in.txt --decimal , --columns id,x,y,z").min, [1.25, 2.5, 3]);
});

test("a column may have the name of one of JavaScript's own properties", (context) => {
  const { path, json } = workspace(context);
  writeFileSync(path("in.csv"), "x,y,z,__proto__,constructor\n0,0,0,1,5\n9,9,9,2,6\n");
  json("cluster in.csv --radius 2 -o out.csv");
  const expected = "x,y,z,__proto__,constructor,cluster\n0,0,0,1,5,1\n9,9,9,2,6,2\n";
  assert.equal(readFileSync(path("out.csv"), "utf8"), expected);
});

test("a note names the file that it is about", (context) => {
  const { path, run } = workspace(context);
  writeFileSync(path("a.csv"), "x,y,z\n1,2,3\n");
  writeFileSync(path("b.csv"), "x,y\n1,2\n");
  assert.match(run("compare a.csv b.csv").stderr, /^hint: b.csv: there is no z column/);
});
