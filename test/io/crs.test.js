// A cloud's CRS: its units, and its way through the formats.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fromArrayBuffer } from "geotiff";
import { rasterize } from "vicinal";
import { decodeCloud, encodeCloud, encodeGrid, refuseDegrees, withCrsOf } from "vicinal/io";
import { cloudOf } from "../../bench/workloads.js";
import { assertRefused } from "../support/checks.js";

const positions = Float64Array.of(500_000, 5_400_000, 1, 500_003, 5_400_002, 2);
const through = async (cloud, format, options) =>
  decodeCloud(await encodeCloud(cloud, { format }), options);
const inLas = (crs, options) => through({ positions, meta: { crs } }, "las", options);

const DEGREES = 'GEOGCRS["WGS 84",CS[ellipsoidal,2],ANGLEUNIT["degree",0.0174]]';
const FEET =
  'PROJCRS["Grid",BASEGEOGCRS["G",ELLIPSOID["E",1,2,LENGTHUNIT["metre",1]]],AXIS["x",east,LENGTHUNIT["US survey foot",0.3048006096]]]';
const COMPOUND =
  `COMPD_CS["UTM + NAVD88 ${"is  long | 100% ü ".repeat(80)}",PROJCS["UTM",GEOGCS["G",UNIT["degree",0.0174]],UNIT["metre",1],AUTHORITY["EPSG","26918"]],` +
  'VERT_CS["NAVD88",UNIT["US survey foot",0.3048006096],AUTHORITY["EPSG","6360"]]]';

test("the units come from an EPSG code alone, and from every form of WKT", async () => {
  for (const [crs, unit, verticalUnit] of [
    ["EPSG:2229", "US ft"],
    ["EPSG:2994", "ft"],
    ["EPSG:4326", "degree"],
    ["EPSG:2066", "0.201166195164 m"],
    ["EPSG:32632", undefined],
    [
      `BOUNDCRS[SOURCECRS[${FEET}],TARGETCRS[${DEGREES}],ABRIDGEDTRANSFORMATION["T",PARAMETER["X",1,LENGTHUNIT["metre",1]]]]`,
      "US ft",
    ],
    [DEGREES.replace("GEOGCRS", "GEODCRS"), "degree"],
    ['GEODCRS["ECEF",CS[Cartesian,3],LENGTHUNIT["metre",1]]', "m"],
    ['PROJCS["Chains",UNIT["chain",20.1168]]', "20.1168 m"],
    [COMPOUND, "m", "US ft"],
  ]) {
    const { meta } = await inLas(crs);
    assert.deepEqual([meta.crs, meta.unit, meta.verticalUnit], [crs, unit, verticalUnit]);
  }
  const { meta } = await inLas("EPSG:4326", { crsUnits: ["m", "ft"] });
  assert.deepEqual([meta.unit, meta.verticalUnit], ["m", "ft"]);
  await assertRefused(inLas("EPSG:4326", { crsUnits: ["yd"] }), "invalid-input", /crsUnits/);
});

test("a CRS comes through PLY and PCD, in lines that other programs can read", async () => {
  for (const crs of ["EPSG:2229", COMPOUND]) {
    for (const format of ["ply", "pcd"]) {
      const first = await inLas(crs);
      const bytes = await encodeCloud(first, { format });
      const [header] = Buffer.from(bytes)
        .toString("latin1")
        .split(/end_header|DATA/);
      assert.match(header, /^([ -~]{0,1000}\n)+$/);
      const { meta } = await through(await decodeCloud(bytes), "laz");
      assert.deepEqual(
        [meta.crs, meta.unit, meta.pointFormat < 6],
        [crs, first.meta.unit, crs !== COMPOUND],
      );
    }
  }
});

test("a GeoTIFF has the vertical system too", async () => {
  const map = await rasterize(await through(await inLas(COMPOUND), "ply"), { cellSize: 1 });
  const tiff = await fromArrayBuffer((await encodeGrid(map, { format: "tif" })).buffer);
  const keys = (await tiff.getImage()).getGeoKeys();
  assert.deepEqual(
    [keys.ProjectedCSTypeGeoKey, keys.VerticalCSTypeGeoKey, keys.VerticalUnitsGeoKey],
    [26918, 6360, 9003],
  );
});

test("withCrsOf replaces the CRS, of whatever kind", async () => {
  const clouds = [await inLas("EPSG:2229"), await inLas(COMPOUND), await inLas(undefined)];
  for (const cloud of clouds) {
    for (const other of clouds) {
      const { meta } = await through(withCrsOf(cloud, other), "las");
      assert.deepEqual([meta.crs, meta.unit], [other.meta.crs, other.meta.unit]);
    }
  }
});

test("degrees are told from a pole and from a small part, unless a unit is stated", () => {
  const cloud = (place, meta = {}) => ({ positions: cloudOf(200, place, Float64Array), meta });
  const field = (u, v, w) => [-122 + u / 1000, 37.5 + v / 1000, 100 + w];
  assert.throws(() => refuseDegrees(cloud(field)), /look like degrees.*crsUnits m/);
  refuseDegrees(cloud(field, { unit: "m" }));
  refuseDegrees(cloud((u, v, w) => [20 + 0.3 * u, 10 + 0.3 * v, 12 * w]));
  refuseDegrees(cloud((u, v, w) => [20 + u / 1000, 10 + v / 1000, w / 1000]));
});
