import type { Clusters } from "../../core/cloud.js";
import {
  checkCall,
  length,
  limit,
  type OptionsOf,
  orElse,
  required,
  whole,
} from "../../core/declarations.js";
import { type CallOptions, checkSizeRange } from "../../core/options.js";
import type { ArrayIn } from "../../core/places.js";
import type { SearchableIn } from "../../points/octree.js";
import type { ClusterPlan } from "../../points/plan.js";

export const CLUSTER_OPTIONS = {
  /** Points at this distance from each other, or nearer, belong to one cluster. */
  radius: required(length()),
  /** How many points, itself included, a point needs within the radius to extend a cluster. Above 1, this is DBSCAN. */
  minPoints: orElse(whole(1), 1),
  /** Clusters of fewer points become noise. */
  minSize: whole(),
  /** Clusters of more points become noise. */
  maxSize: limit(),
};

export interface ClusterOptions<Out = Clusters>
  extends OptionsOf<typeof CLUSTER_OPTIONS>, CallOptions<Out> {}

export interface ClusterOperation<P> {
  /** Euclidean clustering or DBSCAN, numbered by each cluster's lowest core index. */
  cluster(
    points: SearchableIn<P>,
    options: ClusterOptions<Clusters<ArrayIn<P, Uint32Array>>>,
  ): Promise<Clusters<ArrayIn<P, Uint32Array>>>;
}

export function planCluster(options: ClusterOptions<unknown>): ClusterPlan {
  const checked = checkCall("cluster", options, CLUSTER_OPTIONS);
  return { radius: checked.radius, minPoints: checked.minPoints, ...checkSizeRange(checked) };
}
