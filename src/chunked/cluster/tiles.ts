// The LAS and LAZ files of a folder, and the memory that each needs.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { invalid, tooLarge } from "../../core/errors.js";
import { crsFactsOf } from "../../io/crs/records.js";
import { verticalStretch } from "../../io/crs/stretch.js";
import { isOneUnit } from "../../io/crs/units.js";
import { systemsIn } from "../../io/crs/wkt.js";
import { blameFile } from "../../io/faults.js";
import { readHeader } from "../../io/formats/las/header.js";
import { refuseOn, withFile } from "../../node/file-source.js";
import { MAX_PARTS } from "../numbering.js";

export interface TileLayout {
  readonly points: number[];
  readonly bytes: number[];
  /** The factor that converts z to the unit of x and y, if it is not 1. */
  stretch?: number;
  /** The first tile that states a CRS, if any does. Its header stands for all. */
  leader?: number;
}

/** Each point needs memory for two copies of itself, its record in a tree, and its labels. */
export const BYTES_PER_POINT = 140;
/** A tile's tree must fit WebAssembly memory. */
const MAX_TILE_POINTS = 50e6;
/** This factor allows for a halo of the usual size. A larger halo is checked when its task runs. */
const WITH_HALO = 1.2;

const TILE = /^[^.].*\.la[sz]$/i;

export function outputName(tile: string, format = "las"): string {
  return tile.replace(/(\.copc)?\.la[sz]$/i, `.${format}`);
}

/** The entries that are clouds of other formats, or folders with tiles of their own. */
async function otherClouds(folder: string, entries: readonly string[]): Promise<string[]> {
  const others = [];
  for (const name of entries.filter((one) => !TILE.test(one) && !one.startsWith("."))) {
    const within = await readdir(join(folder, name)).catch(() => []);
    if (/\.(ply|pcd|xyz|pts)$/i.test(name) || within.some((one) => TILE.test(one)))
      others.push(name);
  }
  return others;
}

/** Lists the tiles in the natural order of their names, as the slices of a volume are. */
export async function listTiles(folder: string, notify: (text: string) => void): Promise<string[]> {
  const entries = await readdir(folder).catch(refuseOn("read", folder));
  const tiles = entries.filter((name) => TILE.test(name)).sort();
  tiles.sort(new Intl.Collator("en", { numeric: true }).compare);
  if (tiles.length === 0)
    throw invalid(`${folder} holds no .las or .laz file: name a folder of tiles`);
  if (tiles.length > MAX_PARTS) throw tooLarge(`${folder} has more than 2²⁴ tiles: merge some`);
  const others = await otherClouds(folder, entries);
  if (others.length > 0)
    notify(
      `only the LAS and LAZ files directly in ${folder} are tiles, so these are left out: ${others.slice(0, 5).join(", ")}${others.length > 5 ? " and more" : ""}`,
    );
  const seen = new Map<string, string>();
  for (const tile of tiles) {
    const twin = seen.get(outputName(tile));
    if (twin)
      throw invalid(
        `${folder} has both ${twin} and ${tile}, which may be the same points: keep one`,
      );
    seen.set(outputName(tile), tile);
  }
  return tiles;
}

export async function measureTiles(
  folder: string,
  tiles: readonly string[],
  dimensions: 2 | 3,
): Promise<TileLayout> {
  const layout: TileLayout = { points: [], bytes: [] };
  let first: { tile: string; crs: string } | undefined;
  let heights: { tile: string; unit: string } | undefined;
  for (const [at, tile] of tiles.entries()) {
    const path = join(folder, tile);
    const { count, stride, records } = await withFile(path, [], (file) =>
      blameFile(path, () => readHeader(file)),
    );
    if (count > MAX_TILE_POINTS) {
      throw tooLarge(`${path} has ${count} points, and a tile may have 50 million: cut it up`);
    }
    // Two different WKT texts may describe the same system, so only EPSG codes are compared.
    const facts = crsFactsOf(records);
    const { crs: stated = "", unit, verticalUnit = unit ?? "m" } = facts;
    if (stated) layout.leader ??= at;
    if (stated && !isOneUnit(verticalUnit, (heights ??= { tile, unit: verticalUnit }).unit)) {
      throw invalid(
        `z is in ${heights.unit} in ${heights.tile}, and in ${verticalUnit} in ${tile}: reproject one of them`,
      );
    }
    if (verticalStretch(facts) !== 1) layout.stretch = verticalStretch(facts);
    const code = systemsIn(stated).horizontal?.code;
    const crs = code ? `EPSG:${code}` : stated;
    if (unit === "degree" && dimensions === 3) {
      throw invalid(
        (name) =>
          `x and y of ${tile} are degrees, which are not the unit of z: project the tiles first, ` +
          `as to UTM, or for clusters leave z out with ${name("dimensions")} 2`,
      );
    }
    if (crs.startsWith("EPSG:") && crs !== (first ??= { tile, crs }).crs) {
      throw invalid(
        `${first.tile} is in ${first.crs} and ${tile} in ${crs}: reproject one of them`,
      );
    }
    layout.points.push(count);
    layout.bytes.push(
      Math.ceil(count * Math.max(WITH_HALO * BYTES_PER_POINT, BYTES_PER_POINT + stride)),
    );
  }
  return layout;
}
