// The footprints of all clusters. It is work on polygons, which the host does for every engine.
import type { Clusters, HostCloud } from "../../core/cloud.js";
import { intoColumns } from "../../core/columns.js";
import type { Outlines } from "../../core/outlines.js";
import { byCluster } from "../../cpu/clusters.js";
import { allocateForLoop, forSegments, isWorthSharing, totalOf } from "../../cpu/loops.js";
import { CORNERS_PER_POINT, ENDS_POLYGON, ENDS_RING, loop } from "./rings.loop.js";
import { script } from "./rings.loop.generated.js";

const EFFORT = 32;
/** The points that are traced between two pauses, by one thread and by many. */
const [FEW_POINTS, MANY_POINTS] = [2 ** 13, 2 ** 20];

interface Traced {
  readonly corners: Int32Array;
  readonly lengths: Uint32Array;
  /** The numbers of corners, rings and polygons. */
  readonly totals: number[];
}

type Pause = (done: number) => Promise<void>;
type Grouped = ReturnType<typeof byCluster>;

async function trace({ xy, starts }: Grouped, radius: number, pause: Pause): Promise<Traced> {
  const [count, points] = [starts.length - 1, xy.length / 2];
  const corners = allocateForLoop("int32", points, CORNERS_PER_POINT);
  const [lengths, totals] = [new Uint32Array(count), [0, 0, 0]];
  const atOnce = isWorthSharing(EFFORT * points) ? MANY_POINTS : FEW_POINTS;
  for (let first = 0, end = 1; end <= count; end++) {
    const [start, stop] = [starts[first], starts[end]];
    if (end < count && stop - start < atOnce) continue;
    const own = starts.subarray(first, end + 1);
    const found = forSegments(
      own,
      Object.assign(loop, { script, effort: EFFORT }),
      xy.subarray(2 * start, 2 * stop),
      own,
      radius,
      corners.subarray(CORNERS_PER_POINT * start, CORNERS_PER_POINT * stop),
      lengths.subarray(first, end),
    );
    totals.forEach((_, place) => (totals[place] += totalOf(found, place)));
    first = end;
    await pause(stop / (points || 1));
  }
  return { corners, lengths, totals };
}

function outlinesOf(
  { xy: all, starts }: Grouped,
  { corners, lengths, totals: [cornerCount, ringCount, polygonCount] }: Traced,
): Outlines<Uint32Array> {
  const count = lengths.length;
  const [polygonOffsets, ringOffsets, pointOffsets] = [count, polygonCount, ringCount].map(
    (length) => new Uint32Array(length + 1),
  );
  const xy = new Float64Array(2 * (cornerCount + ringCount));
  let [next, rings, polygons] = [0, 0, 0];
  for (let row = 0; row < count; row++) {
    for (let at = CORNERS_PER_POINT * starts[row], stop = at + lengths[row]; at < stop; at++) {
      const from = 2 * (starts[row] + (corners[at] & (ENDS_RING - 1)));
      xy[next++] = all[from];
      xy[next++] = all[from + 1];
      if (!(corners[at] & ENDS_RING)) continue;
      xy[next++] = xy[2 * pointOffsets[rings]];
      xy[next++] = xy[2 * pointOffsets[rings] + 1];
      pointOffsets[++rings] = next / 2;
      if (corners[at] & ENDS_POLYGON) ringOffsets[++polygons] = rings;
    }
    polygonOffsets[row + 1] = polygons;
  }
  const label = new Uint32Array(count).map((_, row) => row + 1);
  return { count, label, polygonOffsets, ringOffsets, pointOffsets, xy };
}

/** `pause` gets the share that is done. */
export async function footprintsOf(
  clusters: Clusters,
  cloud: HostCloud,
  radius: number,
  out: Outlines | undefined,
  pause: Pause,
): Promise<Outlines<Uint32Array>> {
  const grouped = byCluster(clusters, cloud);
  const outlines = outlinesOf(grouped, await trace(grouped, radius, pause));
  return intoColumns(outlines, out, [cloud.positions, clusters.labels]);
}
