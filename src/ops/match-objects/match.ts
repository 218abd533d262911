// The steps of `matchObjects`, which both engines run.
import { concatenated, intoColumns } from "../../core/columns.js";
import { allocate, dtypeOf } from "../../core/dtype.js";
import { rowFinder } from "../../core/sorted.js";
import type { RegionTable } from "../../core/table.js";
import { type Partners, searchMetricOf } from "../../measure/surfaces.js";
import { shareOfObjects } from "../compare-masks/scores.js";
import type { Overlaps } from "../overlaps/plan.js";
import { type MatchCalls, type Objects, owning } from "./calls.js";
import { lesionDiceOf } from "./lesions.js";
import type { MatchedObjects, MatchPlan, ObjectMatching } from "./plan.js";

interface Matches {
  readonly partners: Partners;
  /** For each true object: the pixels that it shares with its partner. */
  readonly shared: Float64Array;
}

/** Above an IoU of 0.5, an object can have only one partner. */
function matchesOf(
  [truth, found]: readonly RegionTable[],
  { count, a, b, size }: Overlaps,
  { minIou, instances }: MatchPlan,
): Matches {
  const [forward, backward] = [truth, found].map((table) =>
    allocate("int32", table.count).fill(-1),
  );
  const [shared, ownRow, otherRow] = [
    allocate("float64", truth.count),
    rowFinder(truth.label),
    rowFinder(found.label),
  ];
  for (let at = 0; at < count; at++) {
    if (!a[at] || !b[at]) continue;
    const [own, other] = [ownRow(a[at]), otherRow(b[at])];
    const iou = size[at] / (truth.size[own] + found.size[other] - size[at]);
    if (iou <= minIou || (!instances && truth.value[own] != found.value[other])) continue;
    [forward[own], backward[other], shared[own]] = [other, own, size[at]];
  }
  return { partners: [forward, backward], shared };
}

function objectsOf(
  tables: readonly RegionTable[],
  { partners: [forward], shared }: Matches,
  percentiles: readonly Float64Array[],
  plan: MatchPlan,
): MatchedObjects {
  const [truth, found] = tables;
  const [label, value] = [
    concatenated([truth.label, found.label]),
    concatenated([truth.value, found.value]),
  ];
  const [size, centroid] = (["size", "centroid"] as const).map(
    (name) => concatenated([truth[name], found[name]]) as Float64Array,
  );
  const [count, { unit }] = [label.length, searchMetricOf(plan)];
  const [partner, dice, iou] = [
    allocate(dtypeOf(label), count),
    allocate("float64", count),
    allocate("float64", count),
  ];
  const hausdorff95 = allocate("float64", count).fill(Infinity);
  forward.forEach((row, own) => {
    if (row < 0) return;
    const other = truth.count + row;
    [partner[own], partner[other]] = [label[other], label[own]];
    dice[own] = dice[other] = (2 * shared[own]) / (size[own] + size[other]);
    iou[own] = iou[other] = shared[own] / (size[own] + size[other] - shared[own]);
    hausdorff95[own] = hausdorff95[other] =
      unit * Math.max(percentiles[0][own], percentiles[1][row]);
  });
  const isFound = allocate("uint8", count).fill(1, truth.count);
  return { count, isFound, label, value, partner, size, centroid, dice, iou, hausdorff95 };
}

/** `inputs` are the memory of the grids, which `out` may not share. */
export function matchOn<G extends object>(
  calls: MatchCalls<G>,
  grids: readonly G[],
  plan: MatchPlan,
  inputs: readonly unknown[],
): Promise<ObjectMatching> {
  const { instances, signal, onProgress } = plan;
  return owning(calls, async (own) => {
    const inTurn = async <Result>(
      list: readonly G[],
      work: (grid: G) => Promise<Result>,
    ): Promise<Result[]> => [await work(list[0]), await work(list[1])];
    const overlapsOf = ([truth, found]: readonly Objects<G>[]): Promise<Overlaps> =>
      calls.overlaps(truth.labels, found.labels, { signal });
    const classes = instances
      ? await inTurn(grids, async (grid) =>
          own(await calls.relabel(grid, { binary: true, signal })),
        )
      : grids;
    const components = await inTurn(classes, async (grid) => ({
      labels: own((await calls.label(grid, { signal })).labels),
      table: await calls.regions(grid, { signal }),
    }));
    onProgress?.(0.2);
    const overlaps = await overlapsOf(components);
    const lesionDice = await lesionDiceOf(calls, classes[0], components, overlaps, plan);
    onProgress?.(0.4);
    const sides = instances
      ? await inTurn(grids, async (labels) => ({
          labels,
          table: await calls.measure(labels, { signal }),
        }))
      : components;
    const tables = sides.map(({ table }) => table);
    const matches = matchesOf(tables, instances ? await overlapsOf(sides) : overlaps, plan);
    const matched = matches.shared.filter(Boolean).length;
    const percentiles = matched > 0 ? await calls.percentiles(sides, matches.partners) : [];
    const objects = objectsOf(tables, matches, percentiles, plan);
    const counts = { matched, missed: tables[0].count - matched, extra: tables[1].count - matched };
    const iouSum = objects.iou.subarray(0, tables[0].count).reduce((sum, iou) => sum + iou, 0);
    onProgress?.(1);
    return {
      objects: intoColumns(objects, plan.out?.objects, inputs),
      ...counts,
      f1: shareOfObjects(matched, counts),
      panopticQuality: shareOfObjects(iouSum, counts),
      lesionDice,
    };
  });
}
