// What all commands share: many inputs, refusals, exit codes and back ends.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { writeGrid } from "vicinal/node";
import { drawn, MAIN, workspace } from "../support/command.js";

const IMAGE = drawn("1.1");
const linesOf = (stdout) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Hides every Vulkan driver. */
const NO_DRIVER = { VK_DRIVER_FILES: "/none.json", VK_ICD_FILENAMES: "/none.json" };
const ON_LINUX = { skip: process.platform !== "linux" && "only Vulkan's drivers can be hidden" };

async function withImage(context) {
  const space = workspace(context);
  await writeGrid(space.path("a.png"), IMAGE);
  return space;
}

test("many inputs share one table, and a bad one does not stop the rest", async (context) => {
  const { run, path, table, files } = await withImage(context);
  writeFileSync(path("bad.png"), readFileSync(path("a.png")).subarray(0, 40));
  await writeGrid(path("=1+1, b.nii.gz"), { ...IMAGE, shape: [3, 1, 1], spacing: [2, 1, 1] });
  const inputs = ["a.png", "bad.png", "=1+1, b.nii.gz"];
  const { status, stdout, stderr } = run([
    "label",
    ...inputs,
    "--table",
    "all.csv",
    "-o",
    "{name}.npy",
    "--json",
  ]);
  assert.equal(status, 1);
  assert.match(stderr, /^error: bad.png: the file is cut short[^\n]*\n$/);
  assert.deepEqual(
    linesOf(stdout).map(({ input, count, code }) => [input, count ?? code]),
    inputs.map((input, i) => [input, i === 1 ? "corrupt-file" : 2]),
  );
  assert.deepEqual(
    table("all.csv").map((row) => [row.file, row.centroid_x, row.centroid_z_physical]),
    [
      ["a.png", 0, null],
      ["a.png", 2, null],
      ["'=1+1, b.nii.gz", 0, 0],
      ["'=1+1, b.nii.gz", 0, 4],
    ],
  );
  assert.deepEqual(
    files().filter((name) => !inputs.includes(name)),
    ["=1+1, b.npy", "a.npy", "all.csv"],
  );
});

test("wrong usage exits with 2, before anything is written", async (context) => {
  const { fails, files, path, run } = await withImage(context);
  symlinkSync(path("a.png"), path("link.png"));
  const mistakes = {
    "": /Usage: vicinal/,
    "lable a.png": /Did you mean label/,
    label: /missing required argument/,
    "label a.png --treshold 1": /Did you mean --threshold/,
    "label a.png --threshold high": /'high'.*a number, otsu, li/,
    "label a.png --connectivity 5": /'5'.*4, 8/,
    "label a.png --range 9:1": /min not above max/,
    "label a.png --threshold 1 --range 1:2": /cannot be used with/,
    "label a.png --backend cuda": /auto, cpu or gpu/,
    "label a.png -o out.jpg": /cannot write out.jpg: use \.tif/,
    "label a.png -o ./a.png": /is an input/,
    "label a.png --preview link.png": /is an input/,
    "label a.png -o out.png --preview out.png": /both be written to out.png/,
    "label a.png link.png -o out.tif": /put \{name\} in it/,
    "label a.png --table t.csv --intensity-channel 1": /goes with --intensity/,
    "label a.png --periodic --periodic-axes x": /cannot be used with/,
    "distance a.png": /give -o/,
    "distance a.png -o d.tif --spacing 1,0": /above 0/,
    "cluster a.ply": /--radius/,
    "cluster a.ply --radius 0,5": /a point before its decimals/,
    "neighbors a.ply -o out.csv": /--k or --radius/,
  };
  for (const [command, message] of Object.entries(mistakes)) fails(command, 2, message);
  assert.deepEqual(files(), ["a.png", "link.png"]);
  assert.deepEqual([run("--help").status, run("cluster --help").status], [0, 0]);
});

test("a refusal exits with 1 and names its cause", async (context) => {
  const { fails, run } = await withImage(context);
  fails("label gone.png", 1, /cannot read gone.png/);
  fails("label a.png --connectivity 6", 1, /a.png: --connectivity 6 is for volumes/);
  fails("label a.png -o gone/out.tif", 1, /make the folder gone/);
  fails("cluster a.png --radius 1", 1, /PNG holds an image/);
  assert.doesNotMatch(run(["label", "\x1b[2J.png"]).stderr, /\p{Cc}\[2J/u);
});

test("the summary goes to stdout, unless it is to be quiet", async (context) => {
  const { run } = await withImage(context);
  assert.equal(
    run("label a.png -o b.tif --threads 1").stdout,
    "a.png: 2 components in 1 × 3 -> b.tif\n",
  );
  assert.equal(run("label a.png --quiet").stdout, "");
});

test("without a GPU, gpu fails and doctor says how to get one", ON_LINUX, async (context) => {
  const { fails, run } = await withImage(context);
  fails("label a.png --backend gpu", 1, /^error: .*GPU/m, NO_DRIVER);
  const { status, stdout } = run("doctor", NO_DRIVER);
  assert.match(stdout, /threads.*\n.*self-test: label +ok[^]*GPU: not available[^]*libvulkan1/);
  assert.equal(status, 0);
});

test("npm start takes paths from where the user stands", async (context) => {
  const { path } = await withImage(context);
  const start = fileURLToPath(new URL("../../scripts/start.js", import.meta.url));
  const options = { env: { ...process.env, INIT_CWD: path(".") }, encoding: "utf8" };
  const { stdout } = spawnSync(process.execPath, [start, "label", "a.png", "--json"], options);
  assert.equal(JSON.parse(stdout).count, 2);
});

test("files are written although nobody reads the summary or the hints", async (context) => {
  const { path, files } = workspace(context);
  for (const name of ["a.png", "b.png"]) await writeGrid(path(name), drawn("..."));
  const args = [MAIN, "label", "a.png", "b.png", "--table", "all.csv"];
  const child = spawn(process.execPath, args, { cwd: path(".") });
  child.stdout.destroy();
  child.stderr.destroy();
  assert.deepEqual(await once(child, "exit"), [0, null]);
  assert.deepEqual(files(), ["a.png", "all.csv", "b.png"]);
});
