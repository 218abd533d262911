import { invalidOption, show } from "../../core/errors.js";
import { checkFlag, checkWhole } from "../../core/options.js";
import { CLUSTER_OPTIONS, type ClusterOptions, planCluster } from "../../ops/cluster/plan.js";
import { where } from "../../points/where.js";
import { checkRun, pick, type RunOptions } from "../options.js";
import { type Own, submitTiles } from "../tiles/submit.js";
import type { ChunkedClusters } from "../types.js";
import type { ClusterRequest } from "./schedule.js";

export interface ChunkedClusterOptions extends Omit<ClusterOptions, "out">, RunOptions {
  /** With 2, distances are measured in x and y alone. */
  dimensions?: 2 | 3;
  /** Adds each cluster's size, centroid and box to the result. */
  table?: boolean;
  /** A condition, as `where` takes it. The points that do not meet it are noise. */
  where?: string;
  /** The format of the tiles in `output`; `"las"` by default. */
  tileFormat?: "las" | "laz";
}

const CLUSTER_KEYS = Object.keys(CLUSTER_OPTIONS);

/** Clusters a folder of LAS or LAZ tiles as one cloud. `output` gets each with `cluster` added. */
export async function cluster(
  folder: string | URL,
  given: ChunkedClusterOptions,
): Promise<ChunkedClusters> {
  const settings = checkRun("cluster", given, [
    ...CLUSTER_KEYS,
    "dimensions",
    "table",
    "where",
    "tileFormat",
  ]);
  const options = pick(given, CLUSTER_KEYS) as ClusterOptions<never>;
  planCluster(options);
  const dimensions = checkWhole("dimensions", given.dimensions ?? 3, 2, 3) as 2 | 3;
  const wanted = { output: settings.output !== undefined, table: checkFlag("table", given.table) };
  const { where: condition, tileFormat = "las" } = given;
  if (condition !== undefined) where(condition);
  if (tileFormat !== "las" && tileFormat !== "laz") {
    throw invalidOption("tileFormat", `must be "las" or "laz", but is ${show(tileFormat)}`);
  }
  return submitTiles(
    folder,
    dimensions,
    settings,
    { call: "cluster" },
    (): Own<ClusterRequest> => ({
      dimensions,
      ...wanted,
      ...(condition !== undefined && { where: condition }),
      ...(tileFormat === "laz" && { tileFormat }),
      options,
    }),
  );
}
