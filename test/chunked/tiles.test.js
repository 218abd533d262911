// A folder of tiles gives what the merged file would, bit for bit.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { select } from "vicinal";
import * as chunked from "vicinal/chunked";
import { readCloud, writeCloud } from "vicinal/node";
import { site } from "../../bench/site.js";
import { hash } from "../../bench/workloads.js";
import { assertRefused, assertSame } from "../support/checks.js";
import { workspace } from "../support/command.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { freePort, startCommand, startServer, until } from "./processes.js";

/** Writes the tiles that `tileOf(x, y)` numbers, and "whole.laz" with their points in order. */
async function cutUp(path, cloud, tileOf) {
  const tiles = new Int32Array(cloud.positions.length / 3).map((_, at) =>
    tileOf(cloud.positions[3 * at], cloud.positions[3 * at + 1]),
  );
  const numbers = [...new Set(tiles)].filter((tile) => tile >= 0).sort((a, b) => a - b);
  const parts = numbers.map((number) =>
    select(
      cloud,
      Uint8Array.from(tiles, (tile) => tile === number),
    ),
  );
  mkdirSync(path("tiles"));
  for (const [at, part] of parts.entries()) await writeCloud(path(`tiles/${at}.laz`), part);
  const joined = (arrayOf) =>
    arrayOf(cloud).constructor.from(parts.flatMap((part) => [...arrayOf(part)]));
  const attributes = Object.keys(cloud.attributes).map((name) => [
    name,
    joined((part) => part.attributes[name]),
  ]);
  await writeCloud(path("whole.laz"), {
    ...cloud,
    positions: joined((part) => part.positions),
    attributes: Object.fromEntries(attributes),
  });
}

/** An L of 4 by 4 tiles with a lake, on a coarse lattice so that distances tie. Some points are noise. */
async function writeSurvey(path, change = () => {}) {
  const { positions, meta } = site(16_000, 120);
  change(positions);
  const classification = new Uint8Array(16_000).map((_, at) =>
    at % 97 ? [1, 2, 9][hash(at) % 3] : 7,
  );
  const attributes = {
    classification,
    gps_time: new Float64Array(16_000).map((_, at) => 3e8 + at / 7),
  };
  await cutUp(
    path,
    { positions, attributes, meta: { ...meta, scale: [0.25, 0.25, 0.01] } },
    (east, north) => {
      const [x, y] = [east - 5e5, north - 54e5];
      const isGap = Math.hypot(x - 40, y - 45) < 25 || (x > 60 && x < 120 && y > 90);
      return isGap ? -1 : 4 * Math.floor(y / 30) + (Math.floor(x / 30) % 4);
    },
  );
}

/** Runs a command on the tiles and on the whole file. `OUT` in it stands for a name of each run's own. */
async function assertAlike({ path, json }, command) {
  const [tiled, whole] = ["tiles", "whole.laz"].map((input, at) =>
    json(
      command
        .replace(" ", ` ${input} `)
        .replace("-o CLOUD", at ? "-o b.las" : "-o a")
        .replaceAll("OUT", "ab"[at]),
    ),
  );
  assert.ok(tiled.chunked);
  for (const name of ["points", "ground", "shape", "origin", "empty"])
    assert.deepEqual(tiled[name], whole[name], `${name} of ${command}`);
  for (const [name] of command.matchAll(/(?<=OUT)\S+/g))
    assert.ok(readFileSync(path(`a${name}`)).equals(readFileSync(path(`b${name}`))), command);
  if (!command.includes("CLOUD")) return;
  const [expected, parts] = [(await readCloud(path("b.las"))).attributes, []];
  for (let tile = 0; tile < tiled.tiles; tile++)
    parts.push((await readCloud(path(`a/${tile}.las`))).attributes);
  for (const name of ["classification", "height"])
    assertSame(
      expected[name].constructor.from(parts.flatMap((part) => [...part[name]])),
      expected[name],
      `${name} of ${command}`,
    );
}

test("maps, classes, heights and the merged file equal those of the whole", async (context) => {
  const space = workspace(context);
  await writeSurvey(space.path);
  for (const command of [
    "ground -o CLOUD --terrain OUT.tif",
    "ground -o CLOUD --terrain OUT.tif --use-class 2,9 --cell-size 0.7 --where z<203",
    "ground -o CLOUD --terrain OUT.tif --box 500010:500070,: --terrain-cell-size 9",
    "rasterize -o OUT.tif --preview OUT.png --cell-size 0.5 --take mean --fill idw --max-distance 9",
    "rasterize -o OUT.tif --cell-size 2 --of gps_time --take idw --extent 499990.3:500100,5400020:5400200",
    "rasterize -o OUT.tif --cell-size 3 --take count --where classification==7",
    "convert -o OUT.laz",
    "convert -o OUT.las --where z>203",
  ])
    await assertAlike(space, command);
  assert.ok(!space.files().some((name) => name.includes("partial")));
  space.fails("ground tiles --preview a.png", 2, /--preview does not go with tiles/);
  space.fails("ground tiles --use-class 5", 1, /no chosen point has class 5/);
  space.fails("convert tiles -o a.ply", 1, /use .las or .laz/);
  space.fails("convert tiles -o tiles/all.laz", 1, /outside their folder/);
});

test("islands and stray points are filtered as in the whole", async (context) => {
  const space = workspace(context);
  await writeSurvey(space.path, (positions) => {
    for (let at = 0; at < 9000; at += 3) positions[at] += 720;
    [positions[30_002], positions[30_003]] = [9e5, 5e5 + 1500];
  });
  await assertAlike(space, "ground -o CLOUD --terrain OUT.tif --terrain-cell-size 4");
});

test("a merged LAZ has whole chunks across tiles, and keeps every coordinate", async (context) => {
  const space = workspace(context);
  const { path, json } = space;
  await cutUp(path, { ...site(130_000, 100), attributes: {} }, (x) =>
    [20, 25, 26, 90, 101].findIndex((edge) => x - 5e5 < edge),
  );
  await assertAlike(space, "convert -o OUT.laz");
  const finer = site(10, 5, { left: 200 });
  await writeCloud(path("tiles/9.laz"), {
    ...finer,
    meta: { ...finer.meta, scale: [0.001, 0.001, 0.001], offset: [500_200, 5_400_000, 100] },
  });
  json("convert tiles -o all.laz");
  const { positions } = await readCloud(path("all.laz"));
  const expected = [
    ...(await readCloud(path("whole.laz"))).positions,
    ...(await readCloud(path("tiles/9.laz"))).positions,
  ];
  assert.ok(expected.every((value, at) => Math.abs(value - positions[at]) < 1e-8));
});

test(
  "real surveys that are cut in four keep their classes and heights",
  NEEDS_CORPUS,
  async (context) => {
    for (const name of ["sample-11.laz", "sample-53.laz"]) {
      const [space, cloud] = [workspace(context), await readCloud(jobFile(`ground/${name}`))];
      const [east, north] = [0, 1].map(
        (axis) => cloud.positions.filter((_, at) => at % 3 === axis).sort()[15_000],
      );
      await cutUp(space.path, cloud, (x, y) => 2 * (x > east) + (y > north));
      await assertAlike(space, "ground -o CLOUD --terrain OUT.tif");
    }
  },
);

test("a killed run resumes, and the queue gives the same files", async (context) => {
  const { path, json } = workspace(context);
  await writeSurvey(path);
  json("ground whole.laz --terrain whole.tif");
  const assertMapped = (name) =>
    assert.ok(readFileSync(path(name)).equals(readFileSync(path("whole.tif"))));
  const [args, partial] = [
    ["ground", "tiles", "--terrain", "a.tif", "--workers", "1"],
    path("a.tif.partial"),
  ];
  const first = startCommand(context, args, {}, path(""));
  await until(
    () =>
      existsSync(partial) &&
      readdirSync(partial).some((run) => existsSync(join(partial, run, "done/count/1"))),
    "a count",
  );
  await first.kill();
  const second = startCommand(context, args, {}, path(""));
  assert.equal(await second.ended, 0, second.text);
  assert.match(second.text, /resuming: \d+ of/);
  assertMapped("a.tif");

  const port = await freePort();
  const queue = `redis://127.0.0.1:${port}`;
  await startServer(context, path(""), "--port", port);
  await startCommand(context, [
    "worker",
    "--queue",
    queue,
    "--root",
    path(""),
    "--workers",
    "1",
  ]).says(/serving/);
  json(`ground tiles --terrain b.tif --queue ${queue}`);
  assertMapped("b.tif");
  json(`convert tiles -o all.laz --queue ${queue}`);
  assert.ok(readFileSync(path("all.laz")).equals(readFileSync(path("whole.laz"))));
  const map = await chunked.rasterize(path("tiles"), {
    cellSize: 5,
    queue,
    scratch: path("state"),
  });
  assertSame(map.data, (await chunked.rasterize(path("tiles"), { cellSize: 5 })).data, "the map");
});

test("a map beyond the budget is refused", async (context) => {
  const { path } = workspace(context);
  await writeSurvey(path);
  await assertRefused(
    () => chunked.ground(path("tiles"), { cellSize: 0.05, memory: "200MB" }),
    "too-large",
    /filter's map of/,
  );
});
