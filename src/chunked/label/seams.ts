// Finds the pieces that touch across the faces, edges and corners of blocks.
//
// Two touching cells of different blocks lie on the two sides of a seam across some axis. So it is
// enough to compare each block's three low faces with the high faces of the nine blocks before each.
import { type Blocks, indexIn, withAxis } from "../../core/boxes.js";
import type { TypedArray } from "../../core/dtype.js";
import type { Triple } from "../../core/grid.js";
import type { Section } from "../../label/cpu/summary.js";
import type { LabelPlan } from "../../label/plan.js";
import { Contacts } from "../numbering.js";
import type { RecordStore } from "../scratch.js";

/** The pieces on each face, and each piece's value where values keep pieces apart. */
export type Faces = Record<`${"low" | "high"}${number}`, Uint32Array> & { values?: TypedArray };

/** The faces of a block that may lie at a seam. */
export function facesOf(
  size: Triple,
  blocks: Blocks,
  { periodic }: LabelPlan,
): (Section & { name: string })[] {
  const axes = [0, 1, 2].filter((axis) => blocks.counts[axis] > 1 || periodic[axis]);
  return axes.flatMap((axis) => [
    { name: `low${axis}`, axis, at: 0 },
    { name: `high${axis}`, axis, at: size[axis] - 1 },
  ]);
}

/**
 * A range along one axis of a face, in which `count` cells from `own` touch those from `other` in
 * `block`.
 */
interface Span {
  readonly block: number;
  readonly own: number;
  readonly other: number;
  readonly count: number;
  /** 1 if the cells differ along this axis. */
  readonly moves: number;
}

function neighborAlong(
  blocks: Blocks,
  { periodic }: LabelPlan,
  axis: number,
  at: number,
): number | undefined {
  const count = blocks.counts[axis];
  return (at >= 0 && at < count) || periodic[axis] ? (at + count) % count : undefined;
}

function spansAlong(blocks: Blocks, plan: LabelPlan, place: Triple, axis: number): Span[] {
  const sideAt = (at: number): number => blocks.boxAt(withAxis(place, axis, at)).size[axis];
  const [block, side] = [place[axis], sideAt(place[axis])];
  const [before, after] = [-1, 1].map((step) => neighborAlong(blocks, plan, axis, block + step));
  const spans: Span[] = [
    { block, own: 0, other: 0, count: side, moves: 0 },
    { block, own: 1, other: 0, count: side - 1, moves: 1 },
    { block, own: 0, other: 1, count: side - 1, moves: 1 },
  ];
  if (before !== undefined)
    spans.push({ block: before, own: 0, other: sideAt(before) - 1, count: 1, moves: 1 });
  if (after !== undefined)
    spans.push({ block: after, own: side - 1, other: 0, count: 1, moves: 1 });
  return spans.filter(({ count }) => count > 0);
}

interface Face {
  readonly block: number;
  readonly pieces: Uint32Array;
  readonly width: number;
  readonly values?: TypedArray;
}

function compare(own: Face, other: Face, rows: Span, columns: Span, contacts: Contacts): void {
  const [ours, theirs, { count }] = [own.pieces, other.pieces, columns];
  let [last, lastOther] = [0, 0];
  for (let row = 0; row < rows.count; row++) {
    const at = (rows.own + row) * own.width + columns.own;
    const otherAt = (rows.other + row) * other.width + columns.other;
    for (let column = 0; column < count; column++) {
      const piece = ours[at + column];
      if (piece === 0) continue;
      const otherPiece = theirs[otherAt + column];
      if (otherPiece === 0 || (piece === last && otherPiece === lastOther)) continue;
      last = piece;
      lastOther = otherPiece;
      if (own.values && own.values[piece - 1] !== other.values![otherPiece - 1]) continue;
      contacts.add(own.block, piece, other.block, otherPiece);
    }
  }
}

export function findContacts(
  index: number,
  blocks: Blocks,
  plan: LabelPlan,
  recordStore: RecordStore<Faces>,
): Float64Array {
  const place = blocks.placeOf(index);
  const contacts = new Contacts();
  for (const axis of [0, 1, 2]) {
    const before = neighborAlong(blocks, plan, axis, place[axis] - 1);
    if (before === undefined) continue;
    const [rowAxis, columnAxis] = [0, 1, 2].filter((other) => other !== axis);
    const faceAt = (at: Triple, side: "low" | "high"): Face => {
      const block = indexIn(blocks.counts, at);
      const values = plan.rule.byValue ? recordStore.read(block, "values") : undefined;
      return {
        block,
        values,
        pieces: recordStore.read(block, `${side}${axis}`),
        width: blocks.boxAt(at).size[columnAxis],
      };
    };
    const own = faceAt(place, "low");
    if (!own.pieces.some(Boolean)) continue;
    const others = new Map<string, Face>();
    for (const rows of spansAlong(blocks, plan, place, rowAxis)) {
      for (const columns of spansAlong(blocks, plan, place, columnAxis)) {
        if (1 + rows.moves + columns.moves > plan.adjacency) continue;
        const at = withAxis(
          withAxis(withAxis(place, axis, before), rowAxis, rows.block),
          columnAxis,
          columns.block,
        );
        if (!others.has(String(at))) others.set(String(at), faceAt(at, "high"));
        compare(own, others.get(String(at))!, rows, columns, contacts);
      }
    }
  }
  return contacts.toArray();
}
