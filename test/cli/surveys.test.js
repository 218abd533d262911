// The commands for surveys and sweeps.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { fromArrayBuffer } from "geotiff";
import { transform } from "vicinal";
import { readCloud, readGrid, readMatrix, writeCloud, writeGrid } from "vicinal/node";
import { cloudOf } from "../../bench/workloads.js";
import { pointsOf } from "../oracles/points.js";
import { workspace } from "../support/command.js";
import { assertNear } from "../support/files.js";
import { gapBetween, poseOf } from "../support/poses.js";

const wktOf = (across, up) =>
  `COMPD_CS["Grid",PROJCS["Grid",UNIT["${across}",1],AUTHORITY["EPSG","2991"]],VERT_CS["H",UNIT["${up}",1]]]`;

/** A lawn of 60 by 40 m with a roof of 30 by 10 m, 5 m up, and a pole of class 15 at (5, 5). */
function village([across, up] = [1, 1], crs = wktOf("metre", "metre")) {
  const rows = Array.from({ length: 2400 }, (_, at) => {
    const [x, y] = [at % 60, Math.floor(at / 60)];
    return x >= 15 && x < 45 && y >= 20 && y < 30 ? [x, y, 5, 6] : [x, y, 0, 1];
  }).concat([1, 2, 3].map((z) => [5, 5, z, z === 3 ? 2 : 15]));
  const positions = rows.flatMap(([x, y, z]) => [(x + 0.5) / across, (y + 0.5) / across, z / up]);
  const attributes = { classification: Uint8Array.from(rows, (row) => row[3]) };
  return { positions: Float64Array.from(positions), attributes, meta: { crs } };
}

async function withVillage(context, ...units) {
  const space = workspace(context);
  await writeCloud(space.path("in.laz"), village(...units));
  return { ...space, cloud: (name) => readCloud(space.path(name)) };
}

const ROOF_POINT = 20 * 60 + 15;

test("ground sets class 2 in LAS and an attribute elsewhere, and adds the height", async (context) => {
  const { json, run, cloud, path } = await withVillage(context);
  assert.equal(run("ground in.laz -o out.laz --preview top.png").stderr, "");
  const { classification, height } = (await cloud("out.laz")).attributes;
  const samples = [0, ROOF_POINT, 2400, 2402];
  assert.deepEqual(
    samples.map((at) => classification[at]),
    [2, 6, 15, 1],
  );
  assert.deepEqual(
    samples.map((at) => height[at]),
    [0, 5, 1, 3],
  );
  const [red, blue] = [
    await readGrid(path("top.png"), { channel: 0 }),
    await readGrid(path("top.png"), { channel: 2 }),
  ];
  const onRoof = Math.floor(0.37 * red.shape[0]) * red.shape[1] + (red.shape[1] >> 1);
  assert.ok(
    red.data[0] === blue.data[0] && red.data[0] > 0 && red.data[onRoof] > blue.data[onRoof],
  );

  assert.equal(json("ground in.laz -o out.ply --box 1:,:").ground, 2060);
  const { attributes } = await cloud("out.ply");
  assert.deepEqual(
    [...attributes.ground.slice(0, 2), ...attributes.height.slice(0, 2)],
    [0, 1, 0, 0],
  );
  assert.equal(json("ground in.laz --window 2").ground > 2100, true);
  assert.equal(json("ground in.laz --threshold 1.5").ground, 2101);
});

test("the ground's defaults follow the CRS's units, across and upward", async (context) => {
  for (const [across, up] of [
    ["foot", "foot"],
    ["metre", "US survey foot"],
  ]) {
    const metres = [across, up].map((unit) => (unit === "metre" ? 1 : 0.3048));
    const { run, cloud } = await withVillage(context, metres, wktOf(across, up));
    const { stdout, stderr } = run("ground in.laz -o out.las --json");
    assert.equal(JSON.parse(stdout).ground, 2100);
    assert.equal(stderr, "");
    assert.ok(Math.abs((await cloud("out.las")).attributes.height[ROOF_POINT] - 5 / 0.3048) < 0.01);
  }
});

test("one cluster of most of a survey gets a hint at --above-ground, which parts it", async (context) => {
  const { json, run, cloud, table } = await withVillage(context);
  assert.match(run("cluster in.laz --radius 1.1").stderr, /one cluster has 87%.*--above-ground 2/);
  const { stdout, stderr } = run(
    "cluster in.laz --radius 1.1 --above-ground 1.5 -o out.laz --table out.csv --boxes --json",
  );
  const { count, noise, ground } = JSON.parse(stdout);
  assert.deepEqual([count, noise, ground, stderr], [2, 2101, 2100, ""]);
  assert.deepEqual([...(await cloud("out.laz")).attributes.cluster.slice(2399)], [0, 0, 2, 2]);
  const [{ center_x, center_y, center_z, length, width, height, yaw }] = table("out.csv");
  assertNear([center_x, center_y, center_z, length, width, height, yaw], [30, 25, 5, 29, 9, 0, 0]);
  assert.equal(
    json("cluster in.laz --radius 1.1 --above-ground 2 --where classification==6").noise,
    2103,
  );
});

test("--remove-plane takes the largest plane away, and tells if that is a wall", async (context) => {
  const { json, run, path, fails } = await withVillage(context);
  const { count, inliers, plane } = json("cluster in.laz --radius 1.1 --remove-plane 0.1");
  assert.deepEqual([count, inliers], [2, 2100]);
  assert.ok(plane[2] === 1 && Math.abs(plane[3]) < 1e-4, `the plane is ${plane}`);
  await writeCloud(path("wall.ply"), village().positions.reverse());
  assert.match(run("cluster wall.ply --radius 1.1 --remove-plane 0.1").stderr, /tilted by 90°/);
  assert.ok(json("cluster wall.ply --radius 1.1 --remove-plane 0.1 --max-tilt 20").plane[2] > 0.9);
  fails("cluster in.laz --radius 1 --boxes", 2, /--table/);
});

test("--where and --box choose the points of every cloud command", async (context) => {
  const { json, cloud, table, fails } = await withVillage(context);
  const roof = "in.laz --where classification==6 --where z>1 --box 40:,:";
  assert.deepEqual(json(`info ${roof}`).classes, { 6: 50 });
  assert.equal(json(`cluster ${roof} --radius 1.1`).noise, 2353);
  assert.equal(json(`normals ${roof} -o out.ply`).count, 50);
  assert.equal((await cloud("out.ply")).attributes.nz.length, 2403);
  assert.equal(json(`downsample ${roof} -o out.ply --voxel-size 5`).count, 2);
  assert.equal(json(`denoise ${roof} -o out.ply --radius 1.1`).kept, 50);
  assert.equal(json(`compare in.laz ${roof}`).otherPoints, 50);
  json(`neighbors ${roof} -o out.csv --k 1`);
  assert.deepEqual(table("out.csv")[0], { query: 1240, index: 1240, distance: 0 });
  fails("cluster in.laz --radius 1 --where z>99", 1, /none of the 2,403 points of in.laz has z>99/);
  fails(
    "cluster in.laz --radius 1 --where class==2",
    1,
    /--where names "class", but .* classification/,
  );
  fails("cluster in.laz --radius 1 --where z=>2", 2, /where a name or a number belongs/);
  fails("cluster in.laz --radius 1 --box 0:1", 2, /MIN:MAX for x and y/);
});

test("rasterize writes a north-up GeoTIFF, whose labels have places on the map", async (context) => {
  const { json, path, table, fails } = await withVillage(context);
  assert.deepEqual(
    json("rasterize in.laz --cell-size 5 -o top.tif --preview top.png").shape,
    [8, 12],
  );
  const image = await (
    await fromArrayBuffer(new Uint8Array(readFileSync(path("top.tif"))).buffer)
  ).getImage();
  assert.deepEqual(image.getBoundingBox(), [0, 0, 60, 40]);
  assert.equal(image.getGeoKeys().ProjectedCSTypeGeoKey, 2991);
  assert.equal((await image.readRasters())[0][6 * 12 + 1], 3);
  json("label top.tif --threshold 1 --table top.csv");
  assert.deepEqual(
    table("top.csv").map((row) => [row.world_x, row.world_y]),
    [
      [30, 25],
      [7.5, 7.5],
    ],
  );

  json("rasterize in.laz --cell-size 5 -o classes.npy --of classification");
  assert.equal((await readGrid(path("classes.npy"))).data[12 + 1], 15);
  json("rasterize in.laz --cell-size 5 -o counts.npy --take count");
  assert.equal((await readGrid(path("counts.npy"))).data[12 + 1], 28);
  fails("rasterize in.laz --cell-size 5 -o top.tif --of height", 1, /vicinal ground adds it/);
});

test("convert crops a cloud, and keeps a grid's values and spacing", async (context) => {
  const { json, cloud, path, fails } = await withVillage(context);
  assert.equal(json("convert in.laz -o pole.ply --box 5:6,5:6,0.5:").points, 3);
  assert.deepEqual([...(await cloud("pole.ply")).attributes.classification], [15, 15, 2]);
  const grid = { data: Float32Array.of(1, 2, 3, 4, 5, 6), shape: [2, 3], spacing: [2, 0.5] };
  for (const name of ["in.nrrd", "in.npy"]) await writeGrid(path(name), grid);
  json("convert in.nrrd -o out.tif");
  const { data, shape, spacing } = await readGrid(path("out.tif"));
  assert.deepEqual({ data, shape, spacing }, grid);
  assert.deepEqual(json("convert in.npy -o out.nrrd --grid --spacing 3").spacing, [3, 3]);
  fails("convert in.npy -o out.tif", 1, /reads as a cloud: give --grid/);
  fails("convert in.npy -o out.ply --where z>9", 1, /none of the 2 points/);
  fails("convert in.nrrd -o out.ply", 1, /cannot write out.ply: use \.tif/);
  fails("convert in.nrrd -o out.tif --box 0:1,0:1", 1, /--box is for clouds/);
});

test("align moves all of the source, and refuses a pose that is in doubt", async (context) => {
  const { json, run, fails, path, files } = workspace(context);
  const source = cloudOf(2000, (u, v) => [8 * u, 8 * v, Math.sin(7 * u) * Math.cos(6 * v)]);
  const pose = poseOf(80, [500_000, 5_400_000, 30]);
  await writeCloud(path("a.ply"), source);
  await writeCloud(path("b.las"), transform(source, pose));
  fails("align a.ply b.las -o out.ply", 1, /hardly overlap: .* --initial/);
  assert.deepEqual(files(), ["a.ply", "b.las"]);
  assert.match(
    run("align a.ply b.las --force --matrix forced.txt").stderr,
    /^hint: .*hardly overlap/,
  );

  writeFileSync(path("rough.txt"), JSON.stringify(poseOf(75, [500_000, 5_400_000.3, 30])));
  const { matrix, converged } = json(
    "align a.ply b.las --initial rough.txt -o out.ply --matrix out.txt --where y>2",
  );
  assert.ok(converged && gapBetween(matrix, pose, pointsOf(source)) < 1e-5);
  assert.deepEqual(await readMatrix(path("out.txt")), matrix);
  assert.ok(json("compare out.ply b.las").hausdorff < 1e-5);
  fails("align a.ply b.las --initial a.ply", 1, /a.ply.*16 numbers/);
});

test("change gives signed distances, and shows a gain in red and a loss in blue", async (context) => {
  const { json, fails, path } = workspace(context);
  await writeCloud(
    path("a.ply"),
    cloudOf(3000, (u, v) => [u, v, 0]),
  );
  await writeCloud(
    path("b.ply"),
    cloudOf(3000, (u, v) => [v, u, v < 0.5 ? -0.125 : 0.25]),
  );
  const { min, max, cores } = json("change a.ply b.ply --radius 0.06 -o out.ply --preview out.png");
  assertNear([min, max, cores], [-0.125, 0.25, 3000]);
  const { attributes } = await readCloud(path("out.ply"));
  assert.deepEqual(Object.keys(attributes), ["distance", "uncertainty", "significant"]);
  const [red, blue] = [
    await readGrid(path("out.png"), { channel: 0 }),
    await readGrid(path("out.png"), { channel: 2 }),
  ];
  red.data.forEach((level, pixel) => {
    const [x, warmth] = [(pixel % red.shape[1]) / red.shape[1] - 0.5, level - blue.data[pixel]];
    if (level > 0 && Math.abs(x) > 0.1) assert.equal(Math.sign(warmth), Math.sign(x));
  });
  assertNear(json("change a.ply b.ply --radius 0.06 --viewpoint 0,0,-9").min, -0.25);
  fails("change a.ply b.ply --radius 0.06 --max-depth 0.1", 1, /no change could be measured/);
});

/** The village with a pond of class 9, noise far below and above it, and a withheld point. */
async function withNoise(context) {
  const space = workspace(context);
  const cloud = village();
  const { classification } = cloud.attributes;
  const withheld = new Uint8Array(classification.length).fill(1, 3, 4);
  classification.fill(9, 60, 70).set([7, 7, 18]);
  [-0.25, -30, 300, 200].forEach((z, point) => (cloud.positions[3 * point + 2] = z));
  await writeCloud(space.path("in.laz"), { ...cloud, attributes: { classification, withheld } });
  return { ...space, cloud: (name) => readCloud(space.path(name)) };
}

test("withheld points and noise enter no computation, and every copy keeps them", async (context) => {
  const { json, cloud, path, fails } = await withNoise(context);
  const highest = async (flags) => {
    json(`rasterize in.laz --cell-size 100 -o top.npy ${flags}`);
    return (await readGrid(path("top.npy"))).data[0];
  };
  assert.equal(await highest(""), 5);
  assert.equal(await highest("--where withheld>=0"), 200);
  assert.equal(await highest("--where classification==18"), 300);
  assert.equal(json("compare in.laz in.laz --where z>-99").hausdorff, 0);
  assert.equal(json("cluster in.laz --radius 1.1").noise, 4);
  assert.equal(json("downsample in.laz --voxel-size 100 -o out.laz").count, 1);
  fails("cluster in.laz --radius 1 --where z>99", 1, /withheld or noise: .*--where/);
  assert.equal(json("convert in.laz --where z>99 -o out.laz").points, 2);
  const before = await cloud("in.laz");
  for (const command of ["ground", "denoise", "normals", "cluster --radius 1", "convert"]) {
    json(`${command} in.laz -o out.laz`);
    const { positions, attributes } = await cloud("out.laz");
    assert.deepEqual(positions.slice(0, 12), before.positions.slice(0, 12), command);
    assert.deepEqual(
      [...attributes.classification.slice(0, 4), attributes.withheld[3]],
      [7, 7, 18, 1, 1],
    );
  }
});

test("ground changes only the classes 0, 1 and 2, unless it may reclassify", async (context) => {
  const { json, cloud } = await withNoise(context);
  for (const [flag, pond] of [
    ["", 9],
    ["--reclassify", 2],
  ]) {
    json(`ground in.laz -o out.laz ${flag}`);
    const { classification } = (await cloud("out.laz")).attributes;
    assert.deepEqual([classification[0], classification[65], classification[75]], [7, pond, 2]);
  }
});

test("a folder of tiles leaves out noise, converts z, and may have an empty tile", async (context) => {
  const { json, path } = workspace(context);
  const cloud = village([1, 0.3048], wktOf("metre", "foot"));
  cloud.attributes.classification[0] = 7;
  const meta = { ...cloud.meta, scale: [0.001, 0.001, 0.001], offset: [0, 5_400_000, 0] };
  mkdirSync(path("tiles"));
  await writeCloud(path("tiles/a.laz"), cloud);
  await writeCloud(path("tiles/b.laz"), { positions: new Float64Array(0), meta });
  for (const input of ["tiles -o out", "tiles/a.laz"]) {
    const { count, noise } = json(`cluster ${input} --radius 1.1`);
    assert.deepEqual([count, noise], [2, 1], input);
  }
  assert.equal((await readCloud(path("out/b.las"))).positions.length, 0);
});

test("an EPSG code in feet converts the ground's defaults, and degrees are refused", async (context) => {
  const { json, fails, path } = await withVillage(context, [0.3048, 0.3048], "EPSG:2229");
  assert.equal(json("ground in.laz").ground, 2100);
  const { positions } = village([111_000, 1]);
  await writeCloud(
    path("far.ply"),
    positions.map((at, index) => at + [-122, 37, 0][index % 3]),
  );
  for (const command of ["ground", "cluster --radius 1", "normals -o out.ply", "align far.ply"])
    fails(`${command} far.ply`, 1, /look like degrees.*--crs-units m/);
  assert.equal(json("cluster far.ply --radius 1e-5 --dimensions 2").count, 1);
  assert.equal(json("cluster far.ply --radius 1.1 --crs-units m").count, 2);
});

test("align writes the target's CRS, and a point that LAS cannot hold is counted", async (context) => {
  const { run, path } = workspace(context);
  const positions = cloudOf(2000, (u, v) => [8 * u, 8 * v, Math.sin(7 * u) * Math.cos(6 * v)]);
  await writeCloud(path("a.ply"), positions.with(0, NaN));
  await writeCloud(path("b.laz"), { positions, meta: { crs: "EPSG:32632" } });
  assert.match(run("align a.ply b.laz -o out.laz").stderr, /leaves out 1 point/);
  const { meta, attributes } = await readCloud(path("out.laz"));
  assert.deepEqual([meta.crs, attributes.intensity.length], ["EPSG:32632", 1999]);
});

test("a map of GPS times keeps their fractions", async (context) => {
  const { json, path } = workspace(context);
  const attributes = { gps_time: Float64Array.of(3e8 + 0.25, 3e8 + 0.5) };
  await writeCloud(path("in.laz"), { positions: Float64Array.of(0, 0, 0, 1, 0, 0), attributes });
  json("rasterize in.laz --cell-size 1 --of gps_time -o out.tif");
  assert.deepEqual((await readGrid(path("out.tif"))).data, attributes.gps_time);
});
