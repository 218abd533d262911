import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { transform } from "vicinal";
import { readCloud, readGrid, readMatrix, writeCloud } from "vicinal/node";
import { groundAt, site } from "../../bench/site.js";
import { writeSurveyInputs } from "../docs/survey-inputs.js";
import { workspace } from "../support/command.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { ringArea } from "../support/footprints.js";
import { poseOf } from "../support/poses.js";
import { errorOf, floorPlan, product, randomFrom, randomPose } from "../support/scenes.js";

const near = (found, expected, slack) =>
  assert.ok(Math.abs(found - expected) <= slack, `${found} is not ${expected}`);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const meanOf = (values) =>
  sum(values.filter(Number.isFinite)) / values.filter(Number.isFinite).length;
const jsonAt = (path) => JSON.parse(readFileSync(path, "utf8"));

test("every point gets a height, and those that are left out keep their class", async (context) => {
  const { path, json, fails } = workspace(context);
  const cloud = site(6000, 40, {
    isBare: true,
    lift: (x, y) => (Math.hypot(x - 20, y - 20) < 3 ? 5 : 0),
  });
  const classification = new Uint8Array(6000).map((_, at) => [2, 1, 7][at % 3]);
  await writeCloud(path("in.laz"), { ...cloud, attributes: { classification } });
  json("ground in.laz --where classification==1 -o out.laz --terrain dtm.tif");
  const { positions, attributes } = await readCloud(path("out.laz"));
  for (const [at, height] of attributes.height.entries()) {
    near(
      height,
      positions[3 * at + 2] - groundAt(positions[3 * at] - 5e5, positions[3 * at + 1] - 54e5),
      0.5,
    );
    if (classification[at] !== 1) assert.equal(attributes.classification[at], classification[at]);
  }
  near((await readGrid(path("dtm.tif"))).data[19 * 40 + 20], groundAt(20.5, 20.5), 0.2);
  json("ground in.laz --use-class 1 -o own.laz");
  assert.deepEqual((await readCloud(path("own.laz"))).attributes.classification, classification);
  fails("ground in.laz --use-class 9", 1, /no chosen point has class 9/);
  fails(
    "ground in.laz --use-class 2 --window 5",
    2,
    /--window is for the filter, which --use-class replaces/,
  );
  fails("rasterize in.laz -o a.tif", 2, /--cell-size is needed, or --like/);
  fails("rasterize in.laz -o a.tif --cell-size 1 --max-distance 3", 2, /add --fill idw/);
});

test("compare matches maps by place, and gives a stockpile's volume", async (context) => {
  const { path, json, fails } = workspace(context);
  await writeSurveyInputs(path);
  json(
    "rasterize yard-may.laz --cell-size 0.5 --take idw --extent 500000.2:500048.2,5400003:5400045 -o may.tif",
  );
  json("rasterize yard-june.laz --like may.tif --take idw -o june.tif");
  const { cut, fill, uncovered } = json("compare may.tif june.tif -o change.tif");
  near(fill, 905, 20);
  near(cut, 75, 20);
  near(uncovered, 0, 30);
  assert.deepEqual(
    (await readGrid(path("change.tif"))).meta.tiff.geoTags,
    (await readGrid(path("may.tif"))).meta.tiff.geoTags,
  );
  json(
    "rasterize yard-june.laz --cell-size 0.5 --take idw --extent 500006.2:500048.2,5400003:5400047 -o part.tif",
  );
  const part = json("compare may.tif part.tif");
  near(part.fill, fill, 5);
  near(part.uncovered, 6 * 42 + 2 * 42, 15);
  json("rasterize yard-june.laz --cell-size 0.5 -o other.tif");
  fails("compare may.tif other.tif", 1, /do not lie on those of may.tif.*--like/);
});

test("align in 2D keeps z, and says what to try where it is in doubt", async (context) => {
  const { path, json, fails } = workspace(context);
  const pose = poseOf(140, [3, 4, 0]);
  await writeCloud(path("a.ply"), floorPlan(1));
  await writeCloud(path("b.ply"), transform(floorPlan(2), pose));
  json("align a.ply b.ply --global --dimensions 2 --matrix pose.txt");
  const { degrees, shift } = errorOf(await readMatrix(path("pose.txt")), pose);
  assert.ok(degrees < 0.05 && shift < 0.01);
  await writeCloud(
    path("left.ply"),
    floorPlan(1, (x) => x < 10),
  );
  await writeCloud(
    path("right.ply"),
    floorPlan(1, (x) => x > 10),
  );
  fails("align left.ply right.ply --global --dimensions 2", 1, /--initial in place of --global/);
  fails("align a.ply b.ply --global --initial pose.txt", 2, /--global finds the start by itself/);
});

test("planes writes each point's plane and a table", async (context) => {
  const { path, json, table } = workspace(context);
  const positions = new Float64Array(900).map((_, at) =>
    at % 3 === (at < 600 ? 2 : 0) ? 2 : 3 + ((at * at) % 37),
  );
  await writeCloud(path("in.ply"), positions);
  assert.deepEqual(
    json("planes in.ply --distance 0.01 --count 5 -o out.ply --table t.csv").sizes,
    [200, 100],
  );
  assert.deepEqual(
    table("t.csv").map((row) => [
      row.label,
      Math.round(row.normal_z),
      Math.round(Math.abs(row.offset)),
    ]),
    [
      [1, 1, 2],
      [2, 0, 2],
    ],
  );
  assert.deepEqual(
    [...(await readCloud(path("out.ply"))).attributes.plane.subarray(199, 201)],
    [1, 2],
  );
});

test("real forests give their crowns", NEEDS_CORPUS, async (context) => {
  const { path, json } = workspace(context);
  for (const [name, points, map, count, area, median, tallest, top] of [
    ["forest-1.laz", 8.88, 11.789, 43, 1130, 19, 37.5, [321171.5, 4097132.5]],
    ["forest-2.laz", 13.164, 15.637, 50, 1279, 19.5, 53.82, [321657.5, 4096891.5]],
  ]) {
    json(`ground ${jobFile(name)} --use-class 2 -o h.laz`);
    near(meanOf((await readCloud(path("h.laz"))).attributes.height), points, 0.01);
    const { origin, shape } = json("rasterize h.laz --of height --cell-size 1 --fill idw -o c.tif");
    const { data } = await readGrid(path("c.tif"));
    near(meanOf(data), map, 0.01);
    near(data[(shape[0] - 1 - top[1] + origin[0]) * shape[1] + top[0] - origin[1]], tallest, 0.01);
    json(
      "label c.tif --smooth 0.35 --threshold 2 --split --along-values --prominence 0.25 --intensity c.tif --outlines c.geojson",
    );
    const crowns = jsonAt(path("c.geojson")).features.map(({ properties }) => properties);
    const sizes = crowns.map(({ size }) => size).sort((a, b) => a - b);
    near(crowns.length, count, 2);
    near(sum(sizes), area, area / 100);
    near(sizes[sizes.length >> 1], median, 3);
    near(Math.max(...crowns.map((crown) => crown.intensity_max)), tallest, 0.01);
  }
});

test("a real part's scan is laid on its mesh from any start", NEEDS_CORPUS, async (context) => {
  const { path, json } = workspace(context);
  const pose = randomPose(randomFrom(1));
  await writeCloud(
    path("scan.ply"),
    transform((await readCloud(jobFile("part-scan.ply"))).positions, pose),
  );
  const { matrix } = json(`align scan.ply ${jobFile("part.stl")} --global`);
  const { degrees, shift } = errorOf(product(matrix, pose), poseOf(0));
  assert.ok(degrees < 0.05 && shift < 0.05);
});

test("real roofs give their footprints", NEEDS_CORPUS, (context) => {
  const { path, json } = workspace(context);
  const facts = json(
    `cluster ${jobFile("roofs.laz")} --dimensions 2 --radius 2.1 --min-size 60 --outlines r.geojson`,
  );
  const { features } = jsonAt(path("r.geojson"));
  const ringsOf = ({ geometry: { type, coordinates } }) =>
    (type === "Polygon" ? coordinates : coordinates.flat()).map(ringArea);
  for (const feature of features) near(feature.properties.area, sum(ringsOf(feature)), 1e-6);
  const areas = features.map(({ properties }) => properties.area).sort((a, b) => b - a);
  const yards = features
    .flatMap(ringsOf)
    .filter((area) => area < -100)
    .sort((a, b) => a - b);
  assert.deepEqual([features.length, yards.length], [48, 5]);
  const found = [sum(areas), ...areas.slice(0, 3), ...yards.slice(0, 4)];
  [42_329, 9806, 8014, 3279, -1251, -558, -382, -338].forEach((area, at) =>
    near(found[at] / area, 1, 0.005),
  );
  near(facts.polygons, 59, 2);
  near(facts.holes, 23, 2);
});

test("real surveys give their cut and fill", NEEDS_CORPUS, (context) => {
  const { json } = workspace(context);
  for (const [file, map, width] of [
    ["../corpus/clouds/bmx-1.4.las", "a.tif", 35],
    ["bmx-2023.las", "b.tif", 36],
  ])
    assert.deepEqual(json(`rasterize ${jobFile(file)} --cell-size 1 --take idw -o ${map}`).shape, [
      43,
      width,
    ]);
  const facts = json("compare a.tif b.tif");
  for (const [name, value] of Object.entries({
    pixels: 1012,
    mean: 1.466,
    rms: 2.286,
    cut: 153.9,
    fill: 1637.8,
  }))
    near(facts[name] / value, 1, 0.005);
  near(facts.uncovered, 35, 3);
});
