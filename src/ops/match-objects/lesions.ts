// The lesion-wise Dice score of BraTS 2023. Components are numbered from 1, so a label is its row plus 1.
import { allocate } from "../../core/dtype.js";
import { placesAmongDistinct } from "../../core/sorted.js";
import type { RegionTable } from "../../core/table.js";
import type { Overlaps } from "../overlaps/plan.js";
import { type MatchCalls, type Objects, owning } from "./calls.js";
import type { MatchPlan } from "./plan.js";

/** A ball of this radius holds the 18 neighbours, or in an image the 8. */
const EDGE_NEIGHBOURS = 1.5;

interface Lesions {
  count: number;
  /** The lesion of each true component. */
  readonly lesionOf: Uint32Array;
  /** A lesion and the row of a found component, for each of its partners. */
  readonly partners: number[];
}

/** Visits the pairs of a true and a found component that overlap and are of one class, by their rows. */
function forEachShared(
  [truth, found]: readonly RegionTable[],
  { count, a, b, size }: Overlaps,
  visit: (own: number, other: number, pixels: number) => void,
): void {
  for (let at = 0; at < count; at++) {
    const [own, other] = [Number(a[at]) - 1, Number(b[at]) - 1];
    if (own >= 0 && other >= 0 && truth.value[own] == found.value[other])
      visit(own, other, size[at]);
  }
}

/** Each class, with the box that holds its components once they are dilated. */
function boxesOfClasses(
  { count, value, boxMin, boxMax }: RegionTable,
  { shape, dilation }: MatchPlan,
): { value: number | bigint; box: [number, number][] }[] {
  const { values, places } = placesAmongDistinct(value);
  const classes = Array.from(values as ArrayLike<number | bigint>, (own) => ({
    value: own,
    box: shape.map((length): [number, number] => [length, 0]),
  }));
  for (let row = 0; row < count; row++) {
    classes[places[row]].box.forEach((range, axis) => {
      const at = row * shape.length + axis;
      range[0] = Math.min(range[0], Math.max(boxMin[at] - dilation, 0));
      range[1] = Math.max(range[1], Math.min(boxMax[at] + 1 + dilation, shape[axis]));
    });
  }
  return classes;
}

async function dilatedLesions<G extends object>(
  calls: MatchCalls<G>,
  classes: G,
  [truth, found]: readonly Objects<G>[],
  plan: MatchPlan,
): Promise<Lesions> {
  const { signal, shape } = plan;
  const lesions: Lesions = {
    count: 0,
    lesionOf: allocate("uint32", truth.table.count),
    partners: [],
  };
  const ball = { radius: EDGE_NEIGHBOURS, spacing: shape.map(() => 1), signal };
  for (const { value, box } of boxesOfClasses(truth.table, plan)) {
    await owning(calls, async (own) => {
      const isWhole = box.every(([start, end], axis) => end - start === shape[axis]);
      const cropped = async (grid: G): Promise<G> =>
        isWhole ? grid : own(await calls.crop(grid, { box, signal }));
      let mask = await calls.relabel(await cropped(classes), { range: [value, value], signal });
      for (let done = 0; done < Math.min(plan.dilation, 2 * Math.max(...shape)); done++)
        mask = await owning(calls, (free) => calls.dilate(free(mask), ball));
      const { labels, count } = await calls.label(own(mask), { signal });
      // The ball's spacing is not that of the grids, and counts need none.
      const pieces = Object.assign(own(labels), { spacing: undefined });
      for (const { labels: objects, table } of [truth, found]) {
        const { a, b } = await calls.overlaps(pieces, await cropped(objects), { signal });
        for (let at = 0; at < a.length; at++) {
          const [lesion, row] = [lesions.count + Number(a[at]) - 1, Number(b[at]) - 1];
          if (!a[at] || row < 0 || table.value[row] != value) continue;
          if (table === truth.table) lesions.lesionOf[row] = lesion;
          else lesions.partners.push(lesion, row);
        }
      }
      lesions.count += count;
    });
  }
  return lesions;
}

/** `components` are those of `classes` and of what was found, and `overlaps` theirs. */
export async function lesionDiceOf<G extends object>(
  calls: MatchCalls<G>,
  classes: G,
  components: readonly Objects<G>[],
  overlaps: Overlaps,
  plan: MatchPlan,
): Promise<number> {
  const tables = components.map(({ table }) => table);
  const [truth, found] = tables;
  const { count, lesionOf, partners }: Lesions =
    plan.dilation > 0
      ? await dilatedLesions(calls, classes, components, plan)
      : { count: truth.count, lesionOf: Uint32Array.from(truth.size.keys()), partners: [] };
  const [sizes, partnerSizes, shared] = [0, 1, 2].map(() => allocate("float64", count));
  truth.size.forEach((size, row) => (sizes[lesionOf[row]] += size));
  forEachShared(tables, overlaps, (own, other, pixels) => {
    shared[lesionOf[own]] += pixels;
    if (plan.dilation === 0) partners.push(own, other);
  });
  const isAlone = new Uint8Array(found.count).fill(1);
  for (let at = 0; at < partners.length; at += 2) {
    partnerSizes[partners[at]] += found.size[partners[at + 1]];
    isAlone[partners[at + 1]] = 0;
  }
  let [sum, scored] = [0, isAlone.reduce((total, one) => total + one, 0)];
  sizes.forEach((size, lesion) => {
    if (size < plan.minSize) return;
    sum += (2 * shared[lesion]) / (size + partnerSizes[lesion]);
    scored++;
  });
  return scored === 0 ? 1 : sum / scored;
}
