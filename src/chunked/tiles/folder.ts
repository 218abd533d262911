// What the schedules on a folder of tiles share: their request, and reading and writing tiles.
import { utf8 } from "../../io/binary/bytes.js";
import type { CloudFile, CloudMeta, WriteCloudOptions } from "../../io/cloud-types.js";
import { cloudToParts } from "../../io/cloud/cloud-file.js";
import { blameFile } from "../../io/faults.js";
import { type Header, readHeader } from "../../io/formats/las/header.js";
import { metaOf } from "../../io/formats/las/read.js";
import { withFile } from "../../node/file-source.js";
import { readCloud } from "../../node/index.js";
import { TILE_LIST, TILE_LIST_VERSION } from "../../node/whole-folder.js";
import { outputName, type TileLayout } from "../cluster/tiles.js";
import type { Schedule, Stage, TaskContext } from "../schedule.js";
import type { Scratch } from "../scratch.js";

export interface TilesRequest {
  readonly input: string;
  readonly tiles: readonly string[];
  readonly where?: string;
}

const SMALL_SURVEY_POINTS = 100_000;

export function headerAt(path: string): Promise<Header> {
  return withFile(path, [], (file) => blameFile(path, () => readHeader(file)));
}

export class TileFolder {
  readonly count: number;
  readonly points: number;
  /** The parts of a schedule that follow from the tiles' sizes. */
  readonly needs: Pick<Schedule, "taskBytes" | "isSmall">;

  constructor(
    readonly request: TilesRequest,
    readonly layout: TileLayout,
    readonly scratch: Scratch,
  ) {
    this.count = request.tiles.length;
    this.points = layout.points.reduce((sum, count) => sum + count, 0);
    this.needs = {
      taskBytes: layout.bytes.reduce((a, b) => Math.max(a, b)),
      isSmall: this.points <= SMALL_SURVEY_POINTS,
    };
  }

  private pathOf(tile: number): string {
    return this.scratch.resolve(`${this.request.input}/${this.request.tiles[tile]}`);
  }

  async meta(): Promise<CloudMeta> {
    return metaOf(await headerAt(this.pathOf(this.layout.leader ?? 0)));
  }

  async read(
    tile: number,
    context: TaskContext,
    attributes?: readonly string[],
  ): Promise<CloudFile> {
    const what = `the tile ${this.request.tiles[tile]}`;
    await context.reserve(what, this.layout.bytes[tile], "cut it into smaller tiles");
    // Tiles are processed in parallel, so each one uses a single thread.
    return readCloud(this.pathOf(tile), { format: "las", threads: 1, attributes });
  }

  async write(tile: number, file: CloudFile, options: WriteCloudOptions): Promise<void> {
    const parts = await cloudToParts("writeCloud", file, { ...options, threads: 1 });
    await this.scratch.putStream(
      `result/${outputName(this.request.tiles[tile], options.format)}`,
      parts,
    );
  }

  /** Marks the output as a folder of tiles that a later run may replace. */
  writeList(format: string, facts?: object): void {
    const tiles = this.request.tiles.map((tile) => outputName(tile, format));
    const list = { version: TILE_LIST_VERSION, ...facts, tiles };
    this.scratch.put(`result/${TILE_LIST}`, utf8(`${JSON.stringify(list, null, 2)}\n`));
  }

  /** A stage with a task for each tile. */
  each(name: string, weight: number, run: Stage["run"]): Stage {
    return { name, tasks: this.count, weight, run };
  }
}

/** A stage that runs in the submitter. */
export function once(
  name: string,
  run: (context: TaskContext) => Promise<void> | void,
  weight = 0.1,
): Stage {
  return { name, tasks: 1, weight, gathers: true, run: async (_, context) => run(context) };
}
