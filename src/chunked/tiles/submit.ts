// Begins or resumes a run on a folder of tiles.
import { join } from "node:path";
import type { CloudMeta } from "../../io/cloud-types.js";
import { metaOf } from "../../io/formats/las/read.js";
import { toPath } from "../../node/file-source.js";
import { checkRoom, taskRoom } from "../budget.js";
import { listTiles, measureTiles } from "../cluster/tiles.js";
import type { Settings } from "../options.js";
import { type Submission, submit } from "../submit.js";
import { headerAt } from "./folder.js";

/** With 3 `dimensions`, degrees are refused. `requestOf` gets the `meta` that stands for all tiles. */
export async function submitTiles<Result>(
  folder: string | URL,
  dimensions: 2 | 3,
  settings: Settings,
  { call, collect }: Pick<Submission<Result>, "call" | "collect">,
  requestOf: (meta: CloudMeta) => object,
): Promise<Result> {
  const path = toPath(folder);
  const tiles = await listTiles(path, settings.notify);
  const layout = await measureTiles(path, tiles, dimensions);
  layout.bytes.forEach((bytes, at) =>
    checkRoom(`the tile ${tiles[at]}`, bytes, taskRoom(settings, 1), "cut it into smaller tiles"),
  );
  const inputs = tiles.map((tile) => join(path, tile));
  const own = requestOf(metaOf(await headerAt(inputs[layout.leader ?? 0])));
  return submit(
    {
      call,
      collect,
      inputs,
      request: (pathTo) => ({ input: pathTo(path), tiles, ...own }),
      layout: () => layout,
    },
    settings,
  );
}

/** The part of a request that is its call's own. */
export type Own<Request> = Omit<Request, "input" | "tiles">;
