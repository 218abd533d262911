// Makes the pictures of docs/skeletons.md, by its own commands on generated files.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Papa from "papaparse";
import { writeInputs } from "../test/docs/inputs.js";
import { MAIN } from "../test/support/command.js";
import { ROOT } from "./prepare.js";

const [LEFT, BASE, ACROSS, UP] = [50, 170, 6, 24];

function chartOf(rows) {
  const placeOf = ({ distance, radius }) =>
    [LEFT + ACROSS * distance, BASE - UP * radius].map((at) => at.toFixed(1));
  const text = (x, y, words) => `<text x="${x}" y="${y}">${words}</text>`;
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" width="768" height="215" font-family="sans-serif" font-size="13" text-anchor="middle">',
    '<rect width="100%" height="100%" fill="white"/>',
    `<path d="M${LEFT} 20V${BASE}H750" fill="none" stroke="gray"/>`,
    `<polyline points="${rows.map(placeOf).join(" ")}" fill="none" stroke="#143282" stroke-width="2"/>`,
    ...[0, 20, 40, 60, 80, 100].map((at) => text(LEFT + ACROSS * at, BASE + 18, at)),
    ...[0, 2, 4, 6].map((at) => text(LEFT - 14, BASE - UP * at + 4, at)),
    text(LEFT, 13, "radius, mm"),
    text(400, BASE + 38, "distance along the centreline, mm"),
    "</svg>\n",
  ].join("\n");
}

const folder = mkdtempSync(join(tmpdir(), "vicinal-pictures-"));
const draw = (line, picture) =>
  execFileSync(
    process.execPath,
    [MAIN, "skeleton", ...line.split(" "), "--preview", join(ROOT, "docs", picture)],
    {
      cwd: folder,
      stdio: "inherit",
    },
  );
try {
  await writeInputs((name) => join(folder, name));
  draw("network.tif --threshold otsu", "network.png");
  draw("vessel.nii.gz --centerline --table radii.csv", "vessel.png");
  const table = readFileSync(join(folder, "radii.csv"), "utf8");
  const { data } = Papa.parse(table, { header: true, dynamicTyping: true, skipEmptyLines: true });
  writeFileSync(join(ROOT, "docs/vessel-radii.svg"), chartOf(data));
} finally {
  rmSync(folder, { recursive: true });
}
