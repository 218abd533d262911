// Every command that computes is a pipeline: running the one that it saves writes the same bytes.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { transform } from "vicinal";
import { writeCloud, writeGrid, writeMesh } from "vicinal/node";
import { balls, cloudOf, multiValued, scannedBalls } from "../../bench/workloads.js";
import { COMMANDS } from "../../dist/cli/commands.js";
import { workspace } from "../support/command.js";
import { ring } from "../support/meshes.js";

/** The inputs, and the rest of the command. Outputs go into the folder `out`. */
const CASES = {
  label: [
    [
      "a.tif b.tif",
      "--median 1 --smooth 1px --subtract-background 20 --threshold li --fill-holes --split --min-size 5 --expand 2 -o out/{name}.tif --table out/t.csv --intensity {name}.tif --contacts out/c.csv --outlines out/{name}.geojson --preview out/{name}.png",
    ],
    [
      "a.tif",
      "--crop 5:,:50 --range 600: --seeds labels.tif --clear-border -o out/a.nrrd --spacing 2,3 --unit um",
    ],
    ["a.zarr", "--smooth 1 --threshold otsu -o out/a.zarr --table out/t.csv --workers 1"],
  ],
  distance: [
    [
      "mask.tif",
      "--periodic --inside labels.tif -o out/d.tif --nearest out/n.tif --preview out/d.png",
    ],
    ["mask.tif", "--invert --from x-min -o out/d.tif"],
  ],
  measure: [
    [
      "labels.tif",
      "--shapes --parents mask.tif --intensity a.tif --intensity b.tif --table out/t.csv",
    ],
  ],
  clean: [["labels.tif", "--opening 1 --keep-largest 2 -o out/c.tif"]],
  thickness: [
    [
      "a.tif",
      "--smooth 1 --threshold local --local-sigma 8 --local-offset 9 -o out/t.tif --histogram out/h.csv --preview out/t.png",
    ],
  ],
  skeleton: [
    [
      "labels.tif",
      "--prune 1 -o out/s.tif --table out/t.csv --lines out/l.swc --preview out/p.png",
    ],
    ["mask.tif", "--centerline --to labels.tif --table out/t.csv --lines out/l.vtk"],
  ],
  mesh: [
    ["v.tif", "--threshold 500 --open -o out/m.stl"],
    ["v.tif", "--range 500: --smooth-mesh 3 --simplify 0.5 -o out/m.glb"],
  ],
  voxelize: [["m.stl", "--voxel-size 0.3 --signed -o out/v.nrrd"]],
  compare: [
    ["a.las", "m.stl --tolerance -1:99 -o out/c.ply"],
    ["labels.tif", "mask.tif --binary --table out/t.csv"],
    ["a.las", "b.las -o out/c.ply"],
  ],
  convert: [
    ["a.tif", "--median 2 --outside mask.tif -o out/a.nii.gz"],
    ["a.las", "--box 0:9,0: -o out/a.csv"],
  ],
  neighbors: [["a.las", "--radius 1 --queries b.las --no-distances -o out/n.csv"]],
  cluster: [
    [
      "a.las",
      "--above-ground 1 --radius 3 --boxes --table out/t.csv -o out/c.laz --preview out/c.png --outlines out/c.geojson",
    ],
    ["tiles", "--radius 1 -o out/tiles --table out/t.csv"],
  ],
  ground: [
    ["a.las", "-o out/g.las --preview out/g.png --terrain out/t.tif"],
    ["tiles", "--terrain out/t.tif"],
  ],
  planes: [["a.las", "--distance 0.2 --count 2 --table out/t.csv"]],
  rasterize: [["a.las", "--cell-size 2 --take mean --of z -o out/m.tif"]],
  align: [["a.las", "b.las --force -o out/a.las --matrix out/m.txt"]],
  change: [["a.las", "b.las --radius 2 -o out/c.pcd"]],
  normals: [["a.las", "-k 8 -o out/n.las"]],
  denoise: [["a.las", "--mark -o out/d.ply"]],
  downsample: [["a.las", "--voxel-size 3 -o out/d.ply"]],
};

async function writeInputs(path) {
  const shape = [50, 64];
  const grids = {
    "a.tif": scannedBalls(shape, 12, 6),
    "a.zarr": scannedBalls(shape, 12, 6),
    "b.tif": scannedBalls(shape, 7, 8),
    "v.tif": scannedBalls([9, 10, 11], 3, 3),
    "mask.tif": balls(shape, 12, 6),
    "labels.tif": multiValued(shape, 0.5, 8),
  };
  for (const [name, grid] of Object.entries(grids)) await writeGrid(path(name), grid);
  const cloud = cloudOf(2000, (x, y, z) => [
    30 * x,
    30 * y,
    Math.sin(5 * x) * Math.cos(4 * y) + 4 * (z > 0.97),
  ]);
  const lift = [
    [1, 0, 0, 0],
    [0, 1, 0, 0],
    [0, 0, 1, 0.2],
    [0, 0, 0, 1],
  ];
  await writeMesh(path("m.stl"), ring());
  mkdirSync(path("tiles"));
  for (const name of ["a.las", "tiles/a.las"]) await writeCloud(path(name), cloud);
  await writeCloud(path("b.las"), transform(cloud, lift));
}

function contentsOf(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return names.sort().map((name) => [name, readFileSync(join(folder, name))]);
}

test("each preset has a case", async () => {
  const presets = [];
  for (const [name, load] of Object.entries(COMMANDS))
    if (typeof (await load()) !== "function") presets.push(name);
  assert.deepEqual(Object.keys(CASES).sort(), presets.sort());
});

for (const [command, cases] of Object.entries(CASES)) {
  for (const [inputs, rest] of cases) {
    test(`${command} ${inputs} ${rest}`, async (context) => {
      const { path, run } = workspace(context);
      await writeInputs(path);
      const factsOf = (line) => {
        mkdirSync(path("out"));
        const { status, stdout, stderr } = run(`${line} --json`);
        assert.equal(status, 0, stderr);
        return stdout
          .trim()
          .split("\n")
          .map((one) => ({ ...JSON.parse(one), seconds: 0, hints: JSON.parse(one).hints.length }));
      };
      const direct = factsOf(`${command} ${inputs} ${rest} --save-pipeline job.json`);
      renameSync(path("out"), path("direct"));
      assert.deepEqual(factsOf(`run job.json ${inputs} ${/--workers 1/.exec(rest) ?? ""}`), direct);
      assert.ok(contentsOf(path("direct")).length > 0);
      assert.deepEqual(contentsOf(path("out")), contentsOf(path("direct")));
    });
  }
}
