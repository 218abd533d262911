import { checkCall, flag, type OptionsOf } from "../../core/declarations.js";
import { allocate, type TypedArray } from "../../core/dtype.js";
import { type GridLayout, toTriple } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import { cellVolume } from "../../core/table.js";
import { componentPlan, connectivityOption } from "../../label/plan.js";
import { RECORD_WORDS } from "../../measure/kernels/layout.js";
import { type Keying, valuesOfKeys } from "../../measure/keys.js";
import { type Counting, type PairColumns, pairColumnsOf } from "../../measure/tally.js";

/** One row for each two labels that touch, in order of `a` and then of `b`, with `a < b`. */
export interface Contacts<Label extends TypedArray = TypedArray> {
  count: number;
  a: Label;
  b: Label;
  /** The pairs of cells that touch. */
  pairs: Float64Array;
  /** The area of the faces shared; in an image, the length of the edges. */
  area: Float64Array;
  /** With `throats`: twice the largest distance to the background, among the touching pixels of both. */
  diameter?: Float64Array;
  /** With `throats`: the first pixel with that distance, as one number an axis. */
  position?: Uint32Array;
  /** With `throats`: from the centroid of `a` to that pixel, and on to the centroid of `b`. */
  length?: Float64Array;
  /** With `throats`: the length of the vector sum of the shared faces' areas. */
  section?: Float64Array;
}

export const CONTACTS_OPTIONS = {
  /** 4 or 8 for images; 6, 18 or 26 for volumes. By default only faces touch. */
  connectivity: connectivityOption(),
  /** Adds the diameter, position, length and cross-section of each contact, as a throat between two pores. */
  throats: flag(),
};

export interface ContactsOptions
  extends OptionsOf<typeof CONTACTS_OPTIONS>, CallOptions<Contacts> {}

export interface ContactsOperation<P> {
  /** Which labels touch, and how much. */
  contacts<T extends TypedArray>(
    labels: GridIn<P, T>,
    options?: ContactsOptions,
  ): Promise<Contacts<T>>;
}

export function planContacts(
  grid: GridLayout,
  options?: ContactsOptions,
): Extract<Counting, { kind: "contacts" }> {
  const { connectivity } = checkCall("contacts", options, CONTACTS_OPTIONS);
  const { adjacency } = componentPlan(grid, { connectivity });
  return { kind: "contacts", adjacency: connectivity === undefined ? 1 : adjacency };
}

export interface ContactColumns extends PairColumns {
  readonly area: Float64Array;
}

/** Across z, y and x. */
export function faceAreasOf(grid: Pick<GridLayout, "spacing">): number[] {
  return toTriple(grid.spacing ?? [1, 1], 1).map((step) => cellVolume(grid) / step);
}

export function contactColumnsOf(
  grid: Pick<GridLayout, "spacing">,
  records: Uint32Array,
): ContactColumns {
  const [z, y, x] = faceAreasOf(grid);
  const area = allocate("float64", records.length / RECORD_WORDS);
  for (let row = 0, at = 4; row < area.length; row++, at += RECORD_WORDS) {
    area[row] = records[at] * z + records[at + 1] * y + records[at + 2] * x;
  }
  return { ...pairColumnsOf(records), area };
}

export function contactsOf(keying: Keying, { a, b, size, area }: ContactColumns): Contacts {
  const [first, second] = [a, b].map((keys) => valuesOfKeys(keying, keys));
  return { count: size.length, a: first, b: second, pairs: size, area };
}
