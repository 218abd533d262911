import type { Clusters } from "../../core/cloud.js";
import { checkCall, length, type OptionsOf, required } from "../../core/declarations.js";
import type { CallOptions } from "../../core/options.js";
import type { Outlines } from "../../core/outlines.js";
import type { ArrayIn, PointsIn } from "../../core/places.js";

export const FOOTPRINTS_OPTIONS = {
  /** A footprint is made of the triangles whose circumscribed circle has at most this radius. */
  radius: required(length()),
};

export interface FootprintsOptions
  extends OptionsOf<typeof FOOTPRINTS_OPTIONS>, CallOptions<Outlines> {}

export interface FootprintsOperation<P> {
  /** The polygons that each cluster covers, seen from above, in the cloud's coordinates. */
  footprints(
    clusters: Clusters<ArrayIn<P, Uint32Array> | Uint32Array>,
    points: PointsIn<P>,
    options: FootprintsOptions,
  ): Promise<Outlines<Uint32Array>>;
}

export function planFootprints(options: FootprintsOptions): number {
  return checkCall("footprints", options, FOOTPRINTS_OPTIONS).radius;
}

/** Gives the outlines the CRS of a cloud that was read from a file, so that they are written in its place. */
export function inCrsOf<O extends Outlines>(points: unknown, outlines: O): O {
  const { meta } = points as { meta?: { crs?: string; unit?: string } };
  return meta
    ? { ...outlines, meta: { format: "raster", crs: meta.crs, unit: meta.unit } }
    : outlines;
}
