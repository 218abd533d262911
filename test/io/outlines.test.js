import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { outlines, rasterize } from "vicinal";
import { decodeGrid, encodeGrid, encodeOutlines } from "vicinal/io";
import { readGrid } from "vicinal/node";
import { assertRefused } from "../support/checks.js";
import { drawn } from "../support/command.js";
import { assertNear, FIXTURES } from "../support/files.js";
import { TAG, tiffOf } from "./writers/tiff.js";

const CELL = drawn("...", ".4.");

async function textOf(options) {
  return new TextDecoder().decode(await encodeOutlines(await outlines(CELL), options));
}

async function ringOf(like) {
  const { features } = JSON.parse(await textOf({ format: "geojson", like }));
  return features[0].geometry.coordinates[0].join(" ");
}

test("GeoJSON runs anticlockwise, also through an affine that mirrors", async () => {
  assert.equal(await ringOf(CELL), "0.5,0.5 1.5,0.5 1.5,1.5 0.5,1.5 0.5,0.5");
  const affine = [
    [2, 0, 0, 10],
    [0, -2, 0, 0],
    [0, 0, 1, 0],
    [0, 0, 0, 1],
  ];
  assert.equal(await ringOf({ ...CELL, meta: { affine } }), "11,-1 11,-3 13,-3 13,-1 11,-1");
});

test("GeoJSON lies where a GeoTIFF's cells do", async () => {
  const like = await readGrid(join(FIXTURES, "geo.tif"));
  const {
    pixelScale: [width, height],
    tiepoints: [, , , east, north],
  } = like.meta.tiff.geoTags;
  const corners = [
    [1, 1],
    [1, 2],
    [2, 2],
    [2, 1],
    [1, 1],
  ];
  assert.equal(
    await ringOf(like),
    corners.map(([x, y]) => [east + x * width, north - y * height]).join(" "),
  );
});

const crsOf = async (like) =>
  JSON.parse(await textOf({ format: "geojson", like })).crs?.properties.name;

/** Each key is its number and its value. */
function mapWith(keys, ...tags) {
  const directory = [1, 1, 0, keys.length, ...keys.flatMap(([key, value]) => [key, 0, 1, value])];
  return decodeGrid(
    tiffOf({
      ...CELL,
      data: new Uint8Array(6),
      tags: [[TAG.geoKeys, "short", directory], ...tags],
    }),
  );
}
const tiepoints = (...points) => [
  33922,
  "double",
  points.flatMap(([column, row, x, y]) => [column, row, 0, x, y, 0]),
];

test("control points place a map if they fit an even grid, and else its outlines are refused", async () => {
  const utm = [
    [1024, 1],
    [3072, 32633],
  ];
  const corners = [
    [0, 0, 500, 80],
    [8, 0, 580, 80],
    [0, 8, 500, 0],
  ];
  const like = await mapWith(utm, tiepoints(...corners));
  assertNear(like.spacing, [10, 10]);
  assertNear(
    (await ringOf(like)).split(/[ ,]/).map(Number),
    [510, 70, 510, 60, 520, 60, 520, 70, 510, 70],
  );
  assert.equal(await crsOf(like), "urn:ogc:def:crs:EPSG::32633");
  const warped = await mapWith(utm, tiepoints(...corners, [8, 8, 620, 0]));
  await assertRefused(crsOf(warped), "invalid-input", /control points/);
  assert.equal(await crsOf(await mapWith(utm)), undefined);
});

test("a map without an EPSG code never passes for WGS 84", async () => {
  const wkt =
    'PROJCS["Site grid",GEOGCS["WGS 84"],PROJECTION["Transverse_Mercator"],UNIT["metre",1]]';
  for (const [meta, expected] of [
    [{ crs: wkt, unit: "m" }, /^PROJCS\["Site grid"/],
    [{}, /^LOCAL_CS/],
  ]) {
    const map = await rasterize(
      { positions: Float64Array.of(0, 0, 1, 2, 1, 1), meta },
      { cellSize: 1 },
    );
    assert.match(await crsOf(map), expected);
    assert.match(await crsOf(await decodeGrid(await encodeGrid(map, { format: "tif" }))), expected);
  }
  const placed = [[TAG.pixelScale, "double", [1, 1, 0]], tiepoints([0, 0, 500, 80])];
  const ownProjection = await mapWith(
    [
      [1024, 1],
      [2048, 4326],
      [3075, 1],
    ],
    ...placed,
  );
  await assertRefused(crsOf(ownProjection), "invalid-input", /neither an EPSG code nor a WKT/);
});

test("an SVG lies on top of its image", async () => {
  assert.match(
    await textOf({ format: "svg", like: CELL }),
    /viewBox="0 0 3 2"[^]*id="label-4".* d="M1 1 2 1 2 2 1 2Z"/,
  );
  await assertRefused(() => textOf({ format: "svg" }), "invalid-input", /like/);
  await assertRefused(() => textOf({ format: "shp" }), "unsupported-format", /geojson/);
});
