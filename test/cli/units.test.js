// Surveys whose tiles or maps are in different units, or lack a CRS.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { cluster, footprints } from "vicinal";
import { readCloud, writeCloud, writeOutlines } from "vicinal/node";
import { site } from "../../bench/site.js";
import { workspace } from "../support/command.js";

const systemIn = (unit, metres) =>
  `COMPD_CS["both",PROJCS["UTM 11N",UNIT["metre",1],AUTHORITY["EPSG","32611"]],VERT_CS["height",UNIT["${unit}",${metres}]]]`;
const [METRES, FEET] = [systemIn("metre", 1), systemIn("foot", 0.3048)];

/** A workspace whose folder "tiles" has a tile in each of these systems. */
async function withTiles(context, ...systems) {
  const space = workspace(context);
  mkdirSync(space.path("tiles"));
  for (const [at, crs] of systems.entries()) {
    const { positions } = site(500, 20, { isBare: true });
    const attributes = { classification: new Uint8Array(500).fill(2) };
    await writeCloud(space.path(`tiles/${at}.las`), { positions, attributes, meta: { crs } });
  }
  return space;
}

test("heights in feet and in metres are not mixed, as tiles or as maps", async (context) => {
  const { json, fails } = await withTiles(context, METRES, FEET);
  fails("rasterize tiles --cell-size 2 -o m.tif", 1, /z is in m in 0.las, and in ft in 1.las/);
  for (const at of [0, 1]) json(`rasterize tiles/${at}.las --cell-size 2 -o ${at}.tif`);
  fails("compare 0.tif 1.tif", 1, /heights of 1.tif are in ft, but those of 0.tif in m/);
  assert.deepEqual(json("compare 1.tif 1.tif").hints, ["the volumes are in m² × ft"]);
});

test("tiles take the CRS that any of them states, and other clouds among them are named", async (context) => {
  const { path, json } = await withTiles(context, undefined, METRES);
  await writeCloud(path("tiles/extra.ply"), site(20, 5));
  assert.match(String(json("convert tiles -o all.las").hints), /left out: extra.ply/);
  assert.equal((await readCloud(path("all.las"))).meta.crs, METRES);
});

test("a run that bad input has ended gives way to the corrected command", async (context) => {
  const { json, fails, files } = await withTiles(context, METRES);
  fails("ground tiles --use-class 9 --terrain t.tif", 1, /no chosen point has class 9/);
  assert.equal(json("ground tiles --use-class 2 --terrain t.tif").ground, 500);
  assert.deepEqual(files(), ["t.tif", "tiles"]);
});

test("footprints from a script keep the cloud's CRS", async (context) => {
  const { path } = await withTiles(context, "EPSG:32611");
  const survey = await readCloud(path("tiles/0.las"));
  const outlines = await footprints(await cluster(survey, { radius: 3 }), survey, { radius: 3 });
  await writeOutlines(path("f.geojson"), outlines);
  assert.match(JSON.parse(readFileSync(path("f.geojson"))).crs.properties.name, /EPSG::32611$/);
});
