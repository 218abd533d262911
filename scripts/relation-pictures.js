// Runs the recipes of docs/relating.md on generated files, and draws each one's input beside its answer.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Papa from "papaparse";
import { label, toImageData } from "vicinal";
import { readGrid, writeImage } from "vicinal/node";
import { partsOf } from "../test/docs/pages.js";
import { writeRelationInputs } from "../test/docs/relation-inputs.js";
import { MAIN } from "../test/support/command.js";
import { ROOT } from "./prepare.js";

const [HEIGHT, WIDTH, GAP] = [200, 260, 8];
const WHITE = [255, 255, 255];

const folder = mkdtempSync(join(tmpdir(), "vicinal-pictures-"));
const path = (name) => join(folder, name);
const rowsOf = (name) =>
  Papa.parse(readFileSync(path(name), "utf8"), {
    header: true,
    dynamicTyping: true,
    skipEmptyLines: true,
  }).data;
const valuesOf = async (name, options) => (await readGrid(path(name), options)).data;

/** Each panel gives the colour of a pixel, by its index. */
function draw(name, ...panels) {
  const width = panels.length * (WIDTH + GAP) - GAP;
  const data = new Uint8ClampedArray(4 * width * HEIGHT).fill(255);
  panels.forEach((colorAt, panel) => {
    for (let at = 0; at < WIDTH * HEIGHT; at++)
      data.set(
        colorAt(at),
        4 * (Math.floor(at / WIDTH) * width + panel * (WIDTH + GAP) + (at % WIDTH)),
      );
  });
  return writeImage(join(ROOT, "docs", name), { data, width, height: HEIGHT });
}

/** These files as red, green and blue. */
async function channels(...files) {
  const planes = await Promise.all(files.map((file) => valuesOf(...[file].flat())));
  return (at) => planes.map((plane) => plane[at]);
}

const grey = (name) => channels(name, name, name);
const picture = (name) => channels(...[0, 1, 2].map((channel) => [name, { channel }]));

async function drawCells() {
  const [cells, input] = [
    await picture("A01_D.png"),
    await channels(...[..."SFD"].map((name) => `plate/A01_${name}.tif`)),
  ];
  const answer = (at) =>
    input(at)[0] > 100 ? WHITE : cells(at).map((part) => (input(at)[2] > 100 ? part / 2 : part));
  await draw("cells.png", input, answer);
}

async function drawLesions() {
  const rows = rowsOf("lesions.csv").filter(({ file }) => file.includes("case1"));
  const [truth, found] = await Promise.all(
    ["truth", "found"].map(async (side) => {
      const { data } = (await label(await readGrid(path(`${side}/case1.nii.gz`)))).labels;
      return (at) => rows.find((row) => row.side === side && row.label === data[at]);
    }),
  );
  const masks = (at) => [230 * !!found(at), 230 * !!truth(at), 230 * !!(truth(at) ?? found(at))];
  const verdict = (at) => {
    if ((truth(at) ?? found(at))?.partner) return [70, 190, 110];
    return truth(at) ? [80, 140, 255] : found(at) ? [255, 150, 40] : [0, 0, 0];
  };
  await draw("lesions.png", masks, verdict);
}

async function drawNetwork() {
  const data = (await valuesOf("pores.tif")).subarray(0, WIDTH * HEIGHT);
  const colors = toImageData({ data, shape: [HEIGHT, WIDTH] }).data;
  const [pores, lines] = [rowsOf("pores.csv"), new Set()];
  for (const { a, b, position_x: x, position_y: y } of rowsOf("throats.csv")) {
    for (const { centroid_x: toX, centroid_y: toY } of [pores[a - 1], pores[b - 1]]) {
      for (let part = 0; part <= 1; part += 0.01)
        lines.add(Math.round(y + part * (toY - y)) * WIDTH + Math.round(x + part * (toX - x)));
    }
  }
  await draw("pore-network.png", await grey("rock.nrrd"), (at) =>
    lines.has(at) ? WHITE : colors.subarray(4 * at, 4 * at + 3).map((part) => 0.7 * part),
  );
}

try {
  await writeRelationInputs(path);
  for (const { text } of partsOf("docs/relating.md", "code").filter(({ lang }) => lang === "sh")) {
    const env = { ...process.env, NODE: process.execPath, MAIN };
    execFileSync("sh", ["-ec", `vicinal() { "$NODE" "$MAIN" "$@"; }\n${text}`], {
      cwd: folder,
      env,
      stdio: "inherit",
    });
  }
  await drawCells();
  await draw("tracks.png", await grey("film/t0.tif"), await picture("tracks.png"));
  await drawLesions();
  await drawNetwork();
} finally {
  rmSync(folder, { recursive: true, force: true });
}
