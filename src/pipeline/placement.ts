// Two files that are used together must lie in the same place.
import { cellsIn } from "../core/boxes.js";
import { invalid, VicinalError } from "../core/errors.js";
import { checkGrid, contiguousData, type Grid, showShape } from "../core/grid.js";
import type { Affine } from "../io/types.js";
import { rasAffineOf } from "../io/grid/world.js";
import { showSpacing } from "./grid-options.js";
import type { StepRun } from "./step.js";
import { rounded } from "./text.js";
import { type CloudValue, derived, type Geometry, type GridValue } from "./values.js";

function showAffine(affine: Affine): string {
  return affine
    .slice(0, 3)
    .map((row) => row.map(rounded).join(" "))
    .join(" / ");
}

/** The place in the world of a position, which is given with the slowest axis first. */
function worldOf(affine: Affine, position: readonly number[]): number[] {
  const [x, y, z = 0] = position.toReversed();
  return affine.slice(0, 3).map((row) => row[0] * x + row[1] * y + row[2] * z + row[3]);
}

const apart = (a: number[], b: number[]): number =>
  Math.hypot(...a.map((at, axis) => at - b[axis]));

/** The second grid's axis that runs along each of the first one's, and whether it runs backward. */
type Turn = { axis: number; isFlipped: boolean }[];

function turnsOf(axes: readonly number[]): Turn[] {
  if (axes.length === 0) return [[]];
  return axes.flatMap((axis) =>
    turnsOf(axes.filter((other) => other !== axis)).flatMap((rest) =>
      [false, true].map((isFlipped) => [{ axis, isFlipped }, ...rest]),
    ),
  );
}

/** The way to turn `other` so that each corner of it lies within half a pixel of the first grid's. No turn is tried first. */
function turnOnto(first: Geometry, a: Affine, other: Geometry, b: Affine): Turn | undefined {
  const { shape } = first;
  const origin = shape.map(() => 0);
  const side = Math.min(
    ...shape.map((_, axis) => apart(worldOf(a, origin), worldOf(a, origin.with(axis, 1)))),
  );
  const corners = [origin, ...shape.map((length, axis) => origin.with(axis, length - 1))];
  return turnsOf([...shape.keys()]).find(
    (turn) =>
      turn.every(({ axis }, at) => other.shape[axis] === shape[at]) &&
      corners.every((corner) => {
        const own = [...origin];
        turn.forEach(
          ({ axis, isFlipped }, at) =>
            (own[axis] = isFlipped ? shape[at] - 1 - corner[at] : corner[at]),
        );
        return apart(worldOf(a, corner), worldOf(b, own)) < side / 2;
      }),
  );
}

function turned({ data, shape }: Grid, turn: Turn): Grid {
  const strides = shape.map((_, axis) => cellsIn(shape.slice(axis + 1)));
  const view = {
    shape: turn.map(({ axis }) => shape[axis]),
    stride: turn.map(({ axis, isFlipped }) => (isFlipped ? -1 : 1) * strides[axis]),
    offset: turn.reduce(
      (sum, { axis, isFlipped }) => sum + (isFlipped ? (shape[axis] - 1) * strides[axis] : 0),
      0,
    ),
  };
  return { data: contiguousData(checkGrid({ data, ...view })), shape: view.shape };
}

function agree(steps: readonly number[] = [], others: readonly number[] = []): boolean {
  return steps.every((step, axis) => !(Math.abs(others[axis] / step - 1) > 1e-3));
}

function misplaced(fault: string, wayOut: string): VicinalError {
  return invalid(
    (name) =>
      `${fault}: ${wayOut}, or give ${name("ignorePlacement")} to use them as they are stored`,
  );
}

/** `other` as a grid whose pixels pair off with those of `first`, and which has its spacing. */
export async function placedOn(
  first: GridValue,
  other: GridValue,
  toHost: StepRun["toHost"],
): Promise<GridValue> {
  const [own, theirs] = [first.stored, other.stored];
  const [a, b] = [rasAffineOf(own), rasAffineOf(theirs)];
  const { shape, spacing = other.pixels.spacing } = first.pixels;
  // A spacing that was given stands for both files, whose own are then taken to be wrong.
  const isOverridden =
    String(first.pixels.spacing) !== String(own.spacing) && !agree(own.spacing, theirs.spacing);
  const isChecked = !first.ignoresPlacement && !other.ignoresPlacement && !isOverridden;
  const turn =
    isChecked && a && b && own.shape.length === theirs.shape.length
      ? turnOnto(own, a, theirs, b)
      : undefined;
  if (turn?.some(({ axis, isFlipped }, at) => isFlipped || axis !== at)) {
    const grid = await toHost(other);
    if (grid.data)
      return derived(
        first,
        { ...turned(grid, turn), spacing },
        { rule: other.rule, path: other.path },
      );
    throw misplaced(
      `the axes of ${other.path} are flipped or swapped against those of ${first.path}`,
      "work in memory",
    );
  }
  if (String(shape) !== String(other.pixels.shape)) {
    const wayOut =
      (own.corner ?? theirs.corner) ? "crop both alike" : "resample one onto the other";
    throw invalid(
      `${other.path} is ${showShape(other.pixels.shape)}, but ${first.path} is ${showShape(shape)}: ${wayOut}`,
    );
  }
  if (
    isChecked &&
    !(a && b) &&
    own.corner &&
    theirs.corner &&
    String(own.corner) !== String(theirs.corner)
  )
    throw misplaced(
      `${other.path} and ${first.path} are cropped at different places`,
      "crop both alike",
    );
  const [unit, otherUnit] = [own.meta.unit, theirs.meta.unit];
  const differs = a && b ? !turn : unit === otherUnit && !agree(own.spacing, theirs.spacing);
  if (isChecked && differs) {
    const [what, others, firsts] =
      a && b
        ? ["affine", showAffine(b), showAffine(a)]
        : [
            "spacing",
            showSpacing(theirs.spacing!, theirs.meta),
            showSpacing(own.spacing!, own.meta),
          ];
    throw misplaced(
      `${other.path} has the ${what} ${others}, but ${first.path} has ${firsts}`,
      "resample one onto the other",
    );
  }
  if (String(spacing) === String(other.pixels.spacing)) return other;
  return {
    ...other,
    pixels: { ...(await toHost(other)), spacing },
    onHost: undefined,
    components: undefined,
  };
}

export function checkSameCrs(first: CloudValue, other: CloudValue): void {
  const [a, b] = [first.file.meta, other.file.meta];
  const [name, otherName] = [a, b].map(({ crs, crsName }) => crsName ?? crs?.slice(0, 60));
  if (!name || !otherName || name === otherName || a.crs === b.crs) return;
  if (first.ignoresPlacement || other.ignoresPlacement) return;
  throw misplaced(
    `${other.path} is in ${otherName}, but ${first.path} is in ${name}`,
    "reproject one",
  );
}

/** The geometry with which a grid is written: the file's own, unless another spacing is in force. */
export function geometryToWrite(grid: GridValue): Geometry {
  const [{ shape, spacing }, { stored, meta }] = [grid.pixels, grid];
  const isOwn =
    stored.spacing &&
    spacing?.every((step, axis) => Math.abs(step / stored.spacing![axis] - 1) < 1e-6);
  if (isOwn || !spacing)
    return {
      shape,
      spacing: stored.spacing,
      meta: { ...stored.meta, unit: meta.unit ?? stored.meta.unit, raw: false },
    };
  // The axes keep their directions, and the first pixel its place.
  const { format, files, space } = stored.meta;
  const factors = spacing.map((step, axis) => step / (stored.spacing?.[axis] ?? 1)).reverse();
  const affine = stored.meta.affine?.map((row) =>
    row.map((entry, column) => entry * (factors[column] ?? 1)),
  );
  return { shape, spacing, meta: { format, files, space, affine, unit: meta.unit } };
}
