// The commands on meshes: on generated files, and on real ones with the answers of other tools.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { buildMeshTree, transform } from "vicinal";
import { readCloud, readGrid, readMesh, writeCloud, writeGrid, writeMesh } from "vicinal/node";
import { gridOf } from "../../bench/workloads.js";
import { normalOf, trianglesOf, triplesOf, volumeOf } from "../oracles/mesh.js";
import { assertClose } from "../support/checks.js";
import { workspace } from "../support/command.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { assertWatertight, box, ring, scanOf, withTriangles } from "../support/meshes.js";

function assertNear(actual, expected, share) {
  assert.ok(
    Math.abs(actual / expected - 1) <= share,
    `${actual} is not within ${share} of ${expected}`,
  );
}

const rangeOfZ = ({ positions }) =>
  triplesOf(positions).reduce(
    ([low, high], [, , z]) => [Math.min(low, z), Math.max(high, z)],
    [Infinity, -Infinity],
  );

test("mesh follows a threshold between voxels, in the world, and saves its pipeline", async (context) => {
  const { path, json, fails } = workspace(context);
  const ball = gridOf(
    [20, 20, 20],
    (x, y, z) => 100 - Math.hypot(x - 9, y - 9, z - 9),
    Float32Array,
  );
  const affine = [
    [-2, 0, 0, 50],
    [0, 2, 0, 0],
    [0, 0, 2, 7],
    [0, 0, 0, 1],
  ];
  await writeGrid(path("ball.nii"), {
    ...ball,
    spacing: [2, 2, 2],
    meta: { format: "nifti", affine },
  });
  const { volume, area, triangles } = json(
    "mesh ball.nii --threshold 92.5 -o a.stl --preview a.png --save-pipeline a.json",
  );
  assertNear(volume, (4 / 3) * Math.PI * 15 ** 3, 0.015);
  assertNear(area, 4 * Math.PI * 15 ** 2, 0.01);
  const [bytes, mesh] = [readFileSync(path("a.stl")), await readMesh(path("a.stl"))];
  assertClose([volumeOf(trianglesOf(mesh)), ...rangeOfZ(mesh)], [volume, 10, 40]);
  json("run a.json ball.nii");
  assert.deepEqual(readFileSync(path("a.stl")), bytes);
  assertNear(json("mesh ball.nii --threshold 92.5 --invert").volume + volume, 40 ** 3, 0.01);
  assertNear(
    json("mesh ball.nii --threshold 92.5 --keep-largest 1 --smooth-mesh 10").volume,
    volume,
    0.03,
  );
  const reduced = json("mesh ball.nii --threshold 92.5 --simplify 0.25 -o b.glb");
  assertNear(reduced.triangles, triangles / 4, 0.01);
  assertNear(reduced.volume, volume, 0.03);
  assertWatertight(await readMesh(path("b.glb")));
  assert.equal(
    json("mesh ball.nii --threshold 200 --simplify 0.5 -o c.glb --preview c.png").triangles,
    0,
  );
  fails("mesh ball.nii -o a.stl", 1, /--threshold/);
  fails("mesh ball.nii --threshold 1 -o a.las", 2, /\.stl, \.obj, \.ply or \.glb/);
});

test("a mesh keeps its faces through convert and align", async (context) => {
  const { path, json, fails } = workspace(context);
  const mesh = ring(24, 12);
  await writeMesh(path("a.stl"), mesh);
  for (const [from, to] of [
    ["a.stl", "b.obj"],
    ["b.obj", "c.glb"],
    ["c.glb", "d.ply"],
  ])
    json(`convert ${from} -o ${to}`);
  assert.deepEqual(trianglesOf(await readMesh(path("d.ply"))), trianglesOf(mesh));
  await writeMesh(
    path("moved.ply"),
    transform(mesh, [
      [1, 0, 0, 0.05],
      [0, 1, 0, 0],
      [0, 0, 1, -0.04],
      [0, 0, 0, 1],
    ]),
  );
  json("align moved.ply a.stl -o back.stl");
  assertClose(
    trianglesOf(await readMesh(path("back.stl"))).flat(2),
    trianglesOf(mesh).flat(2),
    "corners",
    () => 100,
  );
  json("downsample a.stl --voxel-size 0.5 -o few.ply");
  fails("convert few.ply -o few.stl", 1, /points without faces/);
});

test("compare checks a scan against a mesh, and voxelize fills one or counts points", async (context) => {
  const { path, run, json, fails } = workspace(context);
  await writeMesh(path("box.obj"), box(4, 3, 2));
  await writeCloud(
    path("scan.ply"),
    scanOf(box(4, 3, 2), 500, (_, point) => (point < 3 ? 0.5 : 0)),
  );
  assert.equal(json("compare scan.ply box.obj --tolerance 0.6").outside, 0);
  const { status, stdout } = run(
    "compare scan.ply box.obj --tolerance -1:0.2 -o out.ply --preview a.png --json",
  );
  assert.deepEqual([status, JSON.parse(stdout).outside, JSON.parse(stdout).max], [1, 3, 0.5]);
  assert.deepEqual(
    [...(await readCloud(path("out.ply"))).attributes.outside.subarray(0, 4)],
    [1, 1, 1, 0],
  );
  fails("compare box.obj scan.ply", 1, /the mesh second/);
  fails("compare scan.ply scan.ply --tolerance 1", 1, /--tolerance/);
  assert.equal(json("voxelize box.obj --voxel-size 0.5 -o box.nii").volume, 24);
  assert.ok(json("mesh box.nii --background 1").volume > 30);
  json("mesh box.nii -o again.stl");
  assert.deepEqual((await buildMeshTree(await readMesh(path("again.stl")))).box, {
    min: [0, 0, 0],
    max: [4, 3, 2],
  });
  assert.deepEqual(
    json("voxelize box.obj --voxel-size 1 --box 0:2,0:1,0:3 --signed").shape,
    [3, 1, 2],
  );
  json("voxelize scan.ply --voxel-size 1 -o counts.tif");
  assert.equal(
    (await readGrid(path("counts.tif"))).data.reduce((sum, count) => sum + count),
    500,
  );
});

describe("real files", NEEDS_CORPUS, () => {
  function withFiles(context, ...names) {
    const place = workspace(context);
    for (const name of names) copyFileSync(jobFile(name), place.path(name.split("/").at(-1)));
    return place;
  }

  test("the body and the bones of a CT scan are as scikit-image's", async (context) => {
    const { path, json } = withFiles(context, "abdomen.nii.gz");
    const body = json("mesh abdomen.nii.gz --threshold -300.5 -o body.stl");
    assertNear(body.volume, 6_172_722, 0.005);
    assertNear(body.area, 332_506, 0.02);
    assertNear(
      json("mesh abdomen.nii.gz --threshold -300.5 --open -o open.ply").area,
      194_370,
      0.02,
    );
    const [closed, opened] = [await readMesh(path("body.stl")), await readMesh(path("open.ply"))];
    assertClose(
      [...rangeOfZ(closed), ...rangeOfZ(opened)],
      [92.8, 182.8, 94.3, 181.3],
      "z",
      () => 5e4,
    );
    assertWatertight(closed);
    for (const level of [200.5, 200]) {
      const { area, volume } = json(`mesh abdomen.nii.gz --threshold ${level} -o bone.stl`);
      assertNear(area, 56_972, 0.02);
      assert.ok(volume > 58_000 && volume < 66_000);
      assertWatertight(await readMesh(path("bone.stl")));
    }
  });

  test("masks and organs are as scikit-image's", async (context) => {
    const { path, json } = withFiles(
      context,
      "aorta.nii.gz",
      "sandstone.tif",
      "organs/truth/ct.nii.gz",
    );
    for (const [input, count, volume, area] of [
      ["aorta.nii.gz", 1, 245_288, 38_919],
      ["sandstone.tif", 1, 63_221_647, 5_820_063],
      ["ct.nii.gz", 41, 2_947_798, 448_355],
      ["ct.nii.gz --keep-labels 5", 1, 1_041_719],
    ]) {
      const found = json(`mesh ${input} -o out.ply`);
      assert.equal(found.count, count);
      assertNear(found.volume, volume, 0.005);
      if (area) assertNear(found.area, area, 0.02);
      assert.ok((await buildMeshTree(await readMesh(path("out.ply")))).closed);
    }
    const volumesOf = async (flags) => {
      json(`mesh ct.nii.gz ${flags} -o out.ply`);
      const mesh = await readMesh(path("out.ply"));
      const parts = new Map([...new Set(mesh.attributes.label)].map((label) => [label, []]));
      trianglesOf(mesh).forEach((triangle, at) =>
        parts.get(mesh.attributes.label[mesh.indices[3 * at]]).push(triangle),
      );
      return [...parts.values()].map(volumeOf);
    };
    const [raw, smoothed] = [await volumesOf(""), await volumesOf("--smooth-mesh 20")];
    assertNear(Math.min(...raw), 27 / 6, 1e-4);
    raw.forEach((volume, part) => assertNear(smoothed[part], volume, 0.01));
  });

  test("a scan's distances to its part are those of all triangles in float64", async (context) => {
    const { path, run } = withFiles(context, "part-scan.ply", "part.stl");
    const { status, stdout } = run("compare part-scan.ply part.stl --tolerance -0.2:0.2 --json");
    const { mean, rms, min, max, outside, above, below } = JSON.parse(stdout);
    assertClose(
      [mean, rms, min, max],
      [0.017343, 0.027007, -0.406763, 0.426918],
      "facts",
      () => 10,
    );
    assert.deepEqual([status, outside, above, below], [1, 64, 33, 31]);
    const [part, scan] = [await readMesh(path("part.stl")), await readCloud(path("part-scan.ply"))];
    const normals = trianglesOf(part).map(normalOf);
    const errorsOf = async (change) => {
      const { distances } = await (
        await buildMeshTree(withTriangles(part, change))
      ).closest(scan, { signed: true });
      return distances
        .map((distance, at) => Math.abs(distance - scan.attributes.expected[at]))
        .filter((error) => error > 1e-4);
    };
    for (const every of [Infinity, 3, 1]) {
      assert.equal(
        (await errorsOf((corners, at) => ((at + 1) % every === 0 ? corners.reverse() : corners)))
          .length,
        0,
      );
    }
    const errors = await errorsOf((corners, at) =>
      normals[at][2] <= -0.5 * Math.hypot(...normals[at]) ? [] : corners,
    );
    assert.ok(errors.length <= 2 && errors.every((error) => error <= 0.012), String(errors));
  });

  test("a part's voxels are Open3D's", (context) => {
    const { json } = withFiles(context, "part.stl");
    assert.equal(json("voxelize part.stl --voxel-size 2.1").voxels, 20_502);
    assertClose(
      [json("voxelize part.stl --voxel-size 2.1 --signed").min],
      [-14.2813],
      "least",
      () => 1000,
    );
  });
});

test("info calls a mesh a mesh, and hints at nothing", async (context) => {
  const { path, run, json } = workspace(context);
  await writeMesh(path("ring.stl"), ring());
  const { faces, hints = [] } = json("info ring.stl");
  assert.deepEqual([faces, hints], [ring().indices.length / 3, []]);
  assert.match(run("info ring.stl").stdout, /^ring.stl: mesh of [\d,]+ faces on [\d,]+ points/);
});

test("a threshold that is found, or that is a mask's background, does not inflate the surface", async (context) => {
  const { path, json } = workspace(context);
  const isInside = (x, y, z) => Math.hypot(x - 8, y - 8, z - 8) < 6;
  for (const [name, outside, inside] of [
    ["mask.tif", 0, 255],
    ["phases.tif", 50, 200],
  ])
    await writeGrid(
      path(name),
      gridOf([17, 17, 17], (...at) => (isInside(...at) ? inside : outside)),
    );
  const noisy = (x, y, z) => (isInside(x, y, z) ? 200 : 50) + ((x + y + z) % 3) - 1;
  await writeGrid(path("noisy.tif"), gridOf([17, 17, 17], noisy));
  const { volume } = json("mesh mask.tif");
  for (const words of [
    "mask.tif --threshold 0",
    "phases.tif --threshold otsu",
    "noisy.tif --threshold otsu",
  ])
    assertNear(json(`mesh ${words}`).volume, volume, 0.005);
});

test("mesh keeps the largest piece whose surface hangs together", async (context) => {
  const { path, json } = workspace(context);
  const cubes = (x, y, z) => (x < 3 && y < 3 && z < 3) || (x === 3 && y === 3 && z === 3);
  await writeGrid(path("in.tif"), gridOf([5, 5, 5], cubes));
  const [one, both] = ["", "--connectivity 26"].map((more) =>
    json(`mesh in.tif --keep-largest 1 ${more}`),
  );
  assert.equal(both.triangles - one.triangles, 8);
});

test("a selection cuts the scan, and never the model", async (context) => {
  const { path, json, fails } = workspace(context);
  await writeMesh(path("model.stl"), box(4, 6, 8));
  await writeCloud(path("scan.ply"), scanOf(box(4, 6, 8), 2000));
  for (const selection of ["--where z>1", "--box 1:3,:"]) {
    const { points, passed, hints } = json(
      `compare scan.ply model.stl --tolerance 0.001 ${selection}`,
    );
    assert.deepEqual([points < 2000, passed, hints], [true, true, []]);
  }
  fails("voxelize model.stl --voxel-size 1 --where z>1", 1, /--where would cut model.stl open/);
});

test("a real part that lies the wrong way round is in doubt", NEEDS_CORPUS, async (context) => {
  const { path, fails, json } = workspace(context);
  const halfTurn = [-1, -1, 1, 1].map((sign, row) => [0, 0, 0, 0].with(row, sign));
  await writeCloud(
    path("turned.ply"),
    transform(await readCloud(jobFile("part-scan.ply")), halfTurn),
  );
  for (const target of ["part.stl", "part-scan.ply"]) {
    copyFileSync(jobFile(target), path(target));
    fails(`align turned.ply ${target}`, 1, /the pose may be wrong.*--global/);
  }
  assert.ok(json("align turned.ply part.stl --global").rmse < 0.03);
});
