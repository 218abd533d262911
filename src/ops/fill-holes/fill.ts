// The steps of `fillHoles` that need the background's pieces by number, for both engines.
import type { Box } from "../../core/boxes.js";
import type { TypedArray } from "../../core/dtype.js";
import type { GridLayout } from "../../core/grid.js";
import { type Keying, valuesOfKeys } from "../../measure/keys.js";
import { wordOf } from "../../measure/tally.js";
import type { RelabelOptions } from "../relabel/plan.js";
import { type Fillings, Rims } from "./per-label.js";
import type { FillHolesPlan } from "./plan.js";
import { type Faces, joinPieces, readFaces } from "./wrapped-edges.js";

/** What an engine supplies, once it has labelled `count` pieces of background. */
export interface HolePasses {
  readonly count: number;
  readPieces(box: Box): Promise<Uint32Array>;
  readValues(box: Box): Promise<TypedArray>;
  /** The tally of the faces between each piece and the grid's keys. The outside has the blank key. */
  tallyRims(): Promise<{ records: Uint32Array; keying: Keying }>;
  /** Both write the result: from the pieces' numbers, or from the grid and the fillings. */
  relabelPieces(options: Pick<RelabelOptions, "keep" | "invert">): Promise<unknown>;
  paint(fillings: Fillings): Promise<void>;
}

/** Without these, an engine can tell the holes while it labels them. */
export function needsPieces({ perLabel, wraps }: FillHolesPlan): boolean {
  return perLabel || wraps.includes(true);
}

export async function fillPieces(
  passes: HolePasses,
  grid: GridLayout,
  { perLabel, wraps }: FillHolesPlan,
): Promise<unknown> {
  const faces: Faces<Uint32Array>[] = [];
  for (const axis of wraps.includes(true) ? [0, 1, 2].slice(-grid.shape.length) : []) {
    faces.push(await readFaces(grid, axis, passes.readPieces));
  }
  const joined = faces.length > 0 ? joinPieces(faces, wraps) : undefined;
  if (!perLabel) return passes.relabelPieces({ keep: [...joined!.open], invert: true });

  const rims = new Rims(grid.dtype, passes.count, joined);
  const { records, keying } = await passes.tallyRims();
  const values = valuesOfKeys(keying, wordOf(records, 1));
  const keys = wordOf(records, 1);
  wordOf(records, 0).forEach((piece, at) => {
    if (keys[at] !== keying.blank) rims.meet(piece, values[at]);
    else if (!joined) rims.open(piece);
  });
  for (const { axis, first, last } of faces.filter(({ axis }) => wraps[axis])) {
    const across = await readFaces(grid, axis, passes.readValues);
    for (let at = 0; at < first.length; at++) {
      if (first[at] > 0 && last[at] === 0) rims.meet(first[at], across.last[at]);
      if (last[at] > 0 && first[at] === 0) rims.meet(last[at], across.first[at]);
    }
  }
  return passes.paint(rims.fillings());
}
