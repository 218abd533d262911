// The calls that take a folder of LAS or LAZ tiles as one cloud.
import { checkDeclared, type OptionsOf, text } from "../../core/declarations.js";
import { invalid, invalidOption, show } from "../../core/errors.js";
import { checkKeys } from "../../core/options.js";
import type { WriteCloudOptions } from "../../io/cloud-types.js";
import { metresIn } from "../../io/crs/units.js";
import { unsupported } from "../../io/faults.js";
import { formatOf } from "../../io/formats.js";
import { joinFiles } from "../../io/formats/las/join.js";
import { WRITE_CLOUD_OPTIONS } from "../../io/options.js";
import { filterLengths } from "../../io/survey/ground.js";
import { toPath, withFile } from "../../node/file-source.js";
import { writeWhole } from "../../node/whole-file.js";
import { liesIn } from "../../node/confinement.js";
import {
  checkClassOptions,
  CLASS_OPTIONS,
  GROUND_OPTIONS,
  planGround,
} from "../../ops/ground/plan.js";
import { planRasterize, RASTERIZE_OPTIONS } from "../../ops/rasterize/plan.js";
import { conditionOf, SELECTION } from "../../pipeline/clouds.js";
import { TILE_WRITING } from "../../pipeline/steps/write.js";
import { checkRun, pick, type RunOptions } from "../options.js";
import type { ChunkedGround, ChunkedRaster } from "../types.js";
import { type MapOptions, TILE_CLOUD } from "./map.js";
import type { MergedParts, MergeRequest } from "./merge.js";
import type { GroundRequest, RasterizeRequest } from "./schedules.js";
import { type Own, submitTiles } from "./submit.js";

const { lasVersion } = WRITE_CLOUD_OPTIONS;
const CHOICES = { ...SELECTION, ...CLASS_OPTIONS, ...TILE_WRITING, lasVersion };
const TERRAIN_KEYS = ["cellSize", "box", "maxDistance"] as const;

export interface ChunkedGroundOptions
  extends OptionsOf<typeof GROUND_OPTIONS>, OptionsOf<typeof CHOICES>, RunOptions {
  /** Adds a map of the ground to the result. Its `cellSize` is 1 m by default. */
  terrain?: Partial<Pick<MapOptions, (typeof TERRAIN_KEYS)[number]>>;
}

export interface ChunkedRasterizeOptions extends MapOptions, Omit<RunOptions, "output"> {
  /** A condition, as `where` takes it. Only the points that meet it count. */
  where?: string;
  /** An attribute to map in place of z. */
  of?: string;
}

export interface MergeOptions
  extends
    OptionsOf<typeof SELECTION>,
    Pick<WriteCloudOptions, "lasVersion">,
    Omit<RunOptions, "output" | "scratch"> {
  /** The `.las` or `.laz` file to write. The run keeps its state in `output + ".partial"`. */
  output: string | URL;
}

/** Finds the ground of a folder of tiles. `output` gets each tile with `height` and its classes. */
export async function ground(
  folder: string | URL,
  given: ChunkedGroundOptions = {},
): Promise<ChunkedGround> {
  const settings = checkRun("ground", given, [
    ...Object.keys({ ...GROUND_OPTIONS, ...CHOICES }),
    "terrain",
  ]);
  const {
    where,
    box,
    useClass,
    reclassify,
    tileFormat: format = "las",
    lasVersion,
  } = checkDeclared(given, CHOICES);
  checkClassOptions(given);
  const filter = pick(given, Object.keys(GROUND_OPTIONS));
  planGround(TILE_CLOUD, filter);
  const terrain =
    given.terrain && pick(checkKeys("terrain", given.terrain, TERRAIN_KEYS), TERRAIN_KEYS);
  return submitTiles(folder, 3, settings, { call: "ground" }, (meta): Own<GroundRequest> => {
    const map = terrain && {
      cellSize: 1 / metresIn(meta.unit ?? "m"),
      ...terrain,
      take: "idw" as const,
    };
    if (map) planRasterize(TILE_CLOUD, map);
    return {
      ...{ where, box: conditionOf({ box }), useClass, reclassify, map },
      filter: planGround(TILE_CLOUD, { ...filter, ...filterLengths(meta, filter) }),
      writing: settings.output === undefined ? undefined : { format, lasVersion },
    };
  });
}

/** Makes one map of a folder of tiles. */
export async function rasterize(
  folder: string | URL,
  given: ChunkedRasterizeOptions,
): Promise<ChunkedRaster> {
  const settings = checkRun("rasterize", given, [...Object.keys(RASTERIZE_OPTIONS), "where", "of"]);
  if (settings.output !== undefined)
    throw invalid(
      "rasterize gives its map, which writeGrid writes: leave out output, and give scratch to resume",
    );
  const { where, of = "z" } = checkDeclared(given, { where: SELECTION.where, of: text() });
  const map = pick(given, Object.keys(RASTERIZE_OPTIONS)) as MapOptions;
  planRasterize(TILE_CLOUD, map);
  return submitTiles(folder, 2, settings, { call: "rasterize" }, (): Own<RasterizeRequest> => ({
    where,
    of,
    map,
  }));
}

/** Writes the points of a folder of tiles into one file, in the order of the tiles' names. */
export async function merge(
  folder: string | URL,
  given: MergeOptions,
): Promise<{ points: number }> {
  const declared = { ...SELECTION, lasVersion };
  if (given?.output === undefined)
    throw invalidOption("output", `must name a file, but is ${show(given?.output)}`);
  const [output, options] = [toPath(given.output), checkDeclared(given, declared)];
  const format = formatOf(output)?.name;
  if (format !== "las" && format !== "laz")
    throw unsupported(`tiles cannot be merged into ${output}: use .las or .laz`);
  if (liesIn(toPath(folder), output))
    throw invalid(`${output} would become one of the tiles: write it outside their folder`);
  const settings = checkRun(
    "merge",
    { ...given, output: undefined, scratch: `${output}.partial` },
    Object.keys(declared),
  );
  const collect = ({ paths }: MergedParts): Promise<void> =>
    writeWhole(output, joinFiles(paths.map((path) => (use) => withFile(path, [], use))));
  const request: Own<MergeRequest> = {
    where: conditionOf(options),
    writing: { format, lasVersion: options.lasVersion },
  };
  const { points } = await submitTiles(
    folder,
    2,
    settings,
    { call: "merge", collect },
    () => request,
  );
  return { points };
}
