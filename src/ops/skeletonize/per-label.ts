// Labels that do not touch can be thinned together, as one mask. So labels are coloured like the
// countries of a map, and each colour is thinned once.
import type { GridLayout } from "../../core/grid.js";
import type { Value } from "../../core/mask.js";
import { joinLists } from "../../skeleton/rounds.js";
import type { Contacts, ContactsOptions } from "../contacts/plan.js";
import type { RelabelOptions } from "../relabel/plan.js";

/** The labels of each colour but the first, which has all the others. */
function laterColours({ count, a, b }: Contacts): Value[][] {
  const lowerNeighbours = new Map<Value, Value[]>();
  for (let row = 0; row < count; row++) {
    if (!lowerNeighbours.has(b[row])) lowerNeighbours.set(b[row], []);
    lowerNeighbours.get(b[row])!.push(a[row]);
  }
  const [colours, labels] = [new Map<Value, number>(), [] as Value[][]];
  for (const label of [...lowerNeighbours.keys()].sort((one, other) => (one < other ? -1 : 1))) {
    const taken = new Set(lowerNeighbours.get(label)!.map((other) => colours.get(other) ?? 0));
    let colour = 0;
    while (taken.has(colour)) colour++;
    colours.set(label, colour);
    if (colour > 0) (labels[colour - 1] ??= []).push(label);
  }
  return labels;
}

export interface LabelPasses {
  contacts(options: ContactsOptions): Promise<Contacts>;
  /** The skeleton of the mask that `relabel` gives. It stands for `share` of the remaining progress. */
  skeletonOf(selection: RelabelOptions<never>, share: number): Promise<Uint32Array>;
}

/** The pixels of all labels' skeletons, in no order. */
export async function skeletonsOfLabels(
  { shape }: GridLayout,
  passes: LabelPasses,
): Promise<Uint32Array> {
  const later = laterColours(await passes.contacts({ connectivity: shape.length === 2 ? 8 : 26 }));
  const selections = [
    { map: later.flat().map((label): [Value, Value] => [label, 0]) },
    ...later.map((keep) => ({ keep })),
  ];
  const lists: Uint32Array[] = [];
  for (const selection of selections) {
    const share = 1 / (selections.length + 1 - lists.length);
    lists.push(await passes.skeletonOf({ ...selection, binary: true }, share));
  }
  return joinLists(lists);
}
