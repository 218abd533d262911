// The stages of `ground` and `rasterize` on a folder of tiles.
import { invalid } from "../../core/errors.js";
import type { CloudFile, WriteCloudOptions } from "../../io/cloud-types.js";
import { EXCLUDING_ATTRIBUTES, usablePositions } from "../../io/survey/excluded.js";
import { groundClasses } from "../../io/survey/ground.js";
import { blanked } from "../../io/survey/masks.js";
import { valuesToMap } from "../../io/survey/raster.js";
import {
  fillMissing,
  groundOfClasses,
  missingOf,
  noneInClasses,
} from "../../pipeline/ground-heights.js";
import type { Ground, GroundPlan } from "../../ops/ground/plan.js";
import { layOut, planRasterize } from "../../ops/rasterize/plan.js";
import { both, sceneOf } from "../../pipeline/clouds.js";
import { pickPoints } from "../../points/idw/census.js";
import { select } from "../../points/select.js";
import { where } from "../../points/where.js";
import type { TileLayout } from "../cluster/tiles.js";
import type { Schedule, TaskContext } from "../schedule.js";
import type { Scratch } from "../scratch.js";
import type { State } from "../state.js";
import type { ChunkedGround, ChunkedRaster } from "../types.js";
import { filterTiles } from "./filter.js";
import { once, TileFolder, type TilesRequest } from "./folder.js";
import { type MapOptions, TILE_CLOUD, TileMap } from "./map.js";
import { type Summary, TilePoints } from "./points.js";

export interface RasterizeRequest extends TilesRequest {
  readonly of: string;
  readonly map: MapOptions;
}

export interface GroundRequest extends TilesRequest {
  /** The condition of the selection's box, which also bounds the terrain. */
  readonly box?: string;
  readonly filter: GroundPlan;
  readonly useClass?: readonly number[];
  readonly reclassify: boolean;
  readonly map?: MapOptions;
  readonly writing?: WriteCloudOptions & { format: string };
}

/** Refuses a selection without points, and a map that is too large. */
function checkSurvey(
  { chosen, mapped }: Summary,
  condition: string | undefined,
  map?: MapOptions,
): void {
  if (chosen.finite === 0)
    throw invalid(
      `no usable point of the tiles ${condition ? `has ${condition}` : "is left"}: check their extent and classes`,
    );
  if (map) layOut(mapped, planRasterize(TILE_CLOUD, map));
}

export async function rasterizeSchedule(
  { request, layout }: State<RasterizeRequest, TileLayout>,
  scratch: Scratch,
): Promise<Schedule<ChunkedRaster>> {
  const { where: condition, of, map: options } = request;
  const folder = new TileFolder(request, layout, scratch);
  const points = new TilePoints(folder, options.cellSize);
  const map = new TileMap(points, options);

  async function unpack(tile: number, context: TaskContext): Promise<void> {
    const isPlain = condition === undefined && of === "z";
    const file = await folder.read(tile, context, isPlain ? EXCLUDING_ATTRIBUTES : undefined);
    const chosen = condition === undefined ? file : select(file, where(condition)(file));
    const { positions, isWide } = valuesToMap(chosen, of, condition);
    const all = positions as Float64Array;
    points.store(tile, { all, mapped: all, chosen: all }, isWide);
  }

  return {
    ...folder.needs,
    stages: [
      folder.each("unpack", 4, unpack),
      points.indexStage((index) => checkSurvey(index, condition, options)),
      ...(options.take === "idw" || options.fill ? points.countStages() : []),
      { ...map.stage(), frees: ["positions"] },
    ],
    finish: async (context) => ({
      ...(await map.assemble(context)),
      points: points.index.size,
      tiles: [...request.tiles],
    }),
  };
}

export async function groundSchedule(
  { request, layout }: State<GroundRequest, TileLayout>,
  scratch: Scratch,
): Promise<Schedule<ChunkedGround>> {
  const { where: condition, box, useClass, writing, reclassify } = request;
  const [folder, stretch] = [new TileFolder(request, layout, scratch), layout.stretch ?? 1];
  const found = scratch.recordStore<Ground>("found");
  const points = new TilePoints(folder, request.map?.cellSize ?? 0, (tile) =>
    found.read(tile, "isGround"),
  );
  const map = request.map && new TileMap(points, request.map);

  async function unpack(tile: number, context: TaskContext): Promise<void> {
    const file = await folder.read(tile, context, condition ? undefined : EXCLUDING_ATTRIBUTES);
    const whole = both(box, condition);
    const chosen = blanked(
      usablePositions(file, condition),
      whole ? where(whole)(file) : undefined,
    ) as Float64Array;
    const mapped = sceneOf({ file, box, where: condition }) as Float64Array;
    points.store(tile, { all: file.positions as Float64Array, mapped, chosen });
    if (useClass)
      found.write(tile, {
        isGround: groundOfClasses(file, chosen, useClass),
        height: new Float32Array(),
      });
  }

  /** Gives the `missing` points their heights above the IDW of the ground. */
  async function complete(
    tile: number,
    file: CloudFile,
    height: Float32Array,
    missing: Uint8Array,
    context: TaskContext,
  ): Promise<void> {
    const asked = points.census.count(points.census.locate(file.positions), missing);
    const { positions, isGround, parts } = await points.gather(
      points.markNeeded(asked),
      context,
      (other, squares, picked) => {
        if (other === tile) pickPoints(squares, missing, asked, picked);
      },
    );
    const heights = (await (await context.engine()).ground(positions, { isGround })).height;
    const { rows, start } = parts.get(tile)!;
    fillMissing(height, rows, heights.subarray(start));
  }

  async function write(tile: number, context: TaskContext): Promise<void> {
    const file = await folder.read(tile, context);
    const isGround = found.read(tile, "isGround");
    const height = useClass
      ? new Float32Array(isGround.length).fill(NaN)
      : found.read(tile, "height");
    if (stretch !== 1) height.set(height.map((above) => above / stretch));
    const missing = missingOf(height);
    const classification = groundClasses(file, { isGround, height }, { reclassify });
    if (points.sourceCount > 0 && missing.includes(1))
      await complete(tile, file, height, missing, context);
    await folder.write(
      tile,
      { ...file, attributes: { ...file.attributes, height, classification } },
      writing!,
    );
  }

  return {
    ...folder.needs,
    stages: [
      folder.each("unpack", 4, unpack),
      points.indexStage((index) => checkSurvey(index, both(box, condition), request.map)),
      ...(useClass
        ? []
        : [
            once(
              "filter",
              (context) => filterTiles(points, found, request.filter, stretch, context),
              2,
            ),
          ]),
      ...points.countStages((sources) => {
        if (useClass && sources === 0) throw noneInClasses(useClass);
      }),
      ...(map ? [map.stage()] : []),
      ...(writing ? [folder.each("write", useClass ? 12 : 8, write)] : []),
    ],
    async finish(context) {
      if (writing) folder.writeList(writing.format);
      const terrain = await map?.assemble(context);
      return {
        points: folder.points,
        ground: points.sourceCount,
        tiles: [...request.tiles],
        ...(terrain && { terrain }),
      };
    },
  };
}
