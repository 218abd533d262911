// A generated airborne survey of any extent: rolling ground, with houses and conifers on plots of 30 m.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { writeCloud } from "vicinal/node";
import { hash } from "./workloads.js";

const PLOT = 30;
const [EAST, NORTH] = [500_000, 5_400_000];
const META = { crs: "EPSG:32632", scale: [0.01, 0.01, 0.01], offset: [EAST, NORTH, 0] };

const unit = (number) => hash(number) / 2 ** 32;

export function groundAt(x, y) {
  return 200 + 4 * Math.sin(x / 37) * Math.cos(y / 53) + 1.2 * Math.sin(x / 19 + y / 15);
}

/** The height above the ground of a point that falls here. A fifth of those on a tree pass through it. */
function heightAt(x, y, chance) {
  const [column, row] = [Math.floor(x / PLOT), Math.floor(y / PLOT)];
  const [plot, u, v] = [64 * (7919 * row + column), x - PLOT * column - 15, y - PLOT * row - 15];
  if ((column + 2 * row) % 3 === 1) {
    const [cosine, sine] = [Math.cos(3 * unit(plot + 1)), Math.sin(3 * unit(plot + 1))];
    const [a, b] = [cosine * u + sine * v, cosine * v - sine * u];
    const isYard = unit(plot + 2) < 0.5 ? a > 1 && b > 0 : Math.max(Math.abs(a), Math.abs(b)) < 3;
    const roof = groundAt(x - u, y - v) + 8 - 0.15 * Math.abs(b);
    return Math.abs(a) < 9 && Math.abs(b) < 7 && !isYard ? roof - groundAt(x, y) : 0;
  }
  let highest = 0;
  for (let tree = 0; tree < 9 && chance > 0.2; tree++) {
    const first = plot + 8 + 4 * tree;
    const across = u - 8.5 * ((tree % 3) - 1) - 3 * unit(first) + 1.5;
    const along = v - 8.5 * (Math.floor(tree / 3) - 1) - 3 * unit(first + 1) + 1.5;
    const [share, top] = [
      Math.sqrt(across ** 2 + along ** 2) / (3.5 + 1.5 * unit(first + 2)),
      12 + 12 * unit(first + 2),
    ];
    if (share < 1 && unit(first + 3) < 0.8)
      highest = Math.max(highest, top * (1 - 0.6 * share) - 0.5 * (1 - chance));
  }
  return highest;
}

/** A square of the survey, as a cloud of LAS. `lift` adds to the ground, and a bare site has nothing on it. */
export function site(count, side, { left = 0, bottom = 0, seed = 0, lift, isBare } = {}) {
  const positions = new Float64Array(3 * count);
  for (let point = 0, first = hash(seed + 1); point < count; point++, first += 4) {
    // A scanner goes line by line, 1 m apart.
    const [line, lines] = [(point * side) / count, Math.ceil(side)];
    const x = left + side * (((line % 1) + (unit(first) * lines) / count) % 1);
    const y = bottom + Math.min(Math.floor(line) + unit(first + 1), side);
    const above = (isBare ? 0 : heightAt(x, y, unit(first + 2))) + (lift?.(x, y) ?? 0);
    positions[3 * point] = EAST + x;
    positions[3 * point + 1] = NORTH + y;
    positions[3 * point + 2] = groundAt(x, y) + above + 0.04 * unit(first + 3) - 0.02;
  }
  return { positions, meta: META };
}

/** Writes `across` by `across` tiles. */
export async function writeSite(folder, across, count, side) {
  mkdirSync(folder);
  for (let seed = 0; seed < across ** 2; seed++) {
    const [left, bottom] = [side * (seed % across), side * Math.floor(seed / across)];
    await writeCloud(join(folder, `${seed}.laz`), site(count, side, { left, bottom, seed }));
  }
}
