// Makes the pictures of docs/terrain.md, by its own commands on generated files.
import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rasterize, toImageData } from "vicinal";
import { readCloud, readGrid, writeImage } from "vicinal/node";
import { writeSurveyInputs } from "../test/docs/survey-inputs.js";
import { MAIN } from "../test/support/command.js";
import { ROOT } from "./prepare.js";

const [SIDE, GAP] = [360, 12];
const folder = mkdtempSync(join(tmpdir(), "vicinal-pictures-"));
const path = (name) => join(folder, name);

/** Writes square images beside each other. */
function writeRow(name, ...images) {
  const width = images.length * (SIDE + GAP) - GAP;
  const pixels = new Uint32Array(width * SIDE).map((_, at) => {
    const [x, y] = [at % width, Math.floor(at / width)];
    const [image, across] = [images[Math.floor(x / (SIDE + GAP))], x % (SIDE + GAP)];
    const place =
      Math.floor((y * image.height) / SIDE) * image.width +
      Math.floor((across * image.width) / SIDE);
    return across < SIDE ? new Uint32Array(image.data.buffer)[place] : 0;
  });
  return writeImage(join(ROOT, "docs", name), {
    width,
    height: SIDE,
    data: new Uint8ClampedArray(pixels.buffer),
  });
}

const drawn = async (name, colors) => toImageData(await readGrid(path(name)), { colors });

/** The heights of some clouds together, with north up. */
async function viewOf(...names) {
  const clouds = await Promise.all(names.map((name) => readCloud(path(name))));
  const points = Float64Array.from(clouds.flatMap(({ positions }) => [...positions]));
  const { data, shape } = await rasterize(points, {
    cellSize: 1.25,
    box: [
      [499_990, 500_170],
      [5_399_945, 5_400_125],
    ],
  });
  return toImageData({ data, shape, stride: [-shape[1], 1], offset: data.length - shape[1] });
}

function svgOf({ features }) {
  const pathOf = ({ geometry: { type, coordinates } }) =>
    (type === "Polygon" ? coordinates : coordinates.flat())
      .map(
        (ring) =>
          `M${ring.map(([x, y]) => `${(x - 5e5).toFixed(1)},${(5_400_120 - y).toFixed(1)}`).join(" ")}Z`,
      )
      .join("");
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${SIDE}" height="${SIDE}" viewBox="0 0 120 120">`,
    '<rect width="120" height="120" fill="#eee"/>',
    ...features.map(
      (feature) =>
        `<path d="${pathOf(feature)}" fill="#8fa5d6" stroke="#143282" stroke-width="0.3"/>`,
    ),
    "</svg>\n",
  ].join("\n");
}

try {
  await writeSurveyInputs(path);
  const page = readFileSync(join(ROOT, "docs/terrain.md"), "utf8").replace(
    "--preview crowns.png",
    "-o crowns.tif",
  );
  for (const [, lines] of page.matchAll(/```sh\n([^`]*)```/g))
    execSync(`set -e; vicinal() { "$NODE" "$MAIN" "$@"; }\n${lines}`, {
      cwd: folder,
      stdio: "inherit",
      env: { ...process.env, NODE: process.execPath, MAIN },
    });
  await writeRow("terrain.png", await drawn("terrain.tif"), await drawn("canopy.tif"));
  await writeRow("crowns.png", await drawn("crowns.tif"));
  await writeRow("stockpile.png", await drawn("change.tif", "diverging"));
  await writeRow(
    "joined.png",
    await viewOf("west.laz", "east.laz"),
    await viewOf("west.laz", "east-moved.laz"),
  );
  writeFileSync(
    join(ROOT, "docs/footprints.svg"),
    svgOf(JSON.parse(readFileSync(path("buildings.geojson"), "utf8"))),
  );
} finally {
  rmSync(folder, { recursive: true });
}
