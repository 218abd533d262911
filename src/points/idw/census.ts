// Counts the points that are interpolated, in coarse squares. The counts prove which squares can hold
// the nearest points of a place, so IDW from those squares alone has the same bits as from all.
import type { Coordinates } from "../../core/cloud.js";
import { allocateForLoop, forRanges } from "../../cpu/loops.js";
import type { Bounds } from "../lattice.js";
import { IDW_NEIGHBORS } from "./plan.js";

const [POINTS_PER_SQUARE, MOST_SQUARES, LONGEST_SIDE] = [64, 2 ** 21, 2 ** 13];
/** A place and a point each lie up to √½ off their squares' centres, and both count twice. */
const SLACK = 3;

function locateRange(
  first: number,
  end: number,
  positions: Coordinates,
  left: number,
  bottom: number,
  side: number,
  width: number,
  squares: Int32Array,
): void {
  for (let point = first, at = 3 * first; point < end; point++, at += 3) {
    const square =
      Math.floor((positions[at + 1] - bottom) / side) * width +
      Math.floor((positions[at] - left) / side);
    squares[point] = 0 * square * positions[at + 2] === 0 ? square : -1;
  }
}

function countRange(
  first: number,
  end: number,
  squares: Int32Array,
  isSource: Uint8Array,
  counts: Uint8Array,
): void {
  for (let point = first; point < end; point++)
    if (isSource[point] && squares[point] >= 0 && counts[squares[point]] < 255)
      counts[squares[point]]++;
}

function pickRange(
  first: number,
  end: number,
  squares: Int32Array,
  flags: Uint8Array,
  marks: Uint8Array,
  picked: Uint8Array,
): void {
  for (let point = first; point < end; point++)
    if (flags[point] && squares[point] >= 0 && marks[squares[point]]) picked[point] = 1;
}

/** Sets `picked` for the points that have a flag and lie in a marked square. */
export function pickPoints(
  squares: Int32Array,
  flags: Uint8Array,
  marks: Uint8Array,
  picked: Uint8Array,
): void {
  forRanges(squares.length, pickRange, squares, flags, marks, picked);
}

export class Census {
  readonly size: number;
  private readonly corner: number[];
  private readonly side: number;
  private readonly width: number;
  private readonly height: number;
  /** The count before each square, along all rows. */
  private sums?: Uint32Array;

  /** It covers the bounds, and `margin` around them. */
  constructor({ min, max, finite }: Bounds, margin = 0) {
    const [across, along] = [0, 1].map((axis) => max[axis] - min[axis] + 2 * margin);
    const wanted = Math.min(Math.ceil(finite / POINTS_PER_SQUARE), MOST_SQUARES);
    this.corner = [min[0] - margin, min[1] - margin];
    this.side =
      Math.max(
        Math.sqrt(across / wanted) * Math.sqrt(along),
        Math.max(across, along) / LONGEST_SIDE,
      ) || 1;
    [this.width, this.height] = [across, along].map((span) => Math.floor(span / this.side) + 2);
    this.size = this.width * this.height;
  }

  /** The square of each xyz point, or -1 if it is not finite. */
  locate(positions: Coordinates): Int32Array {
    const squares = allocateForLoop("int32", positions.length / 3);
    const [left, bottom] = this.corner;
    forRanges(squares.length, locateRange, positions, left, bottom, this.side, this.width, squares);
    return squares;
  }

  /** How many of the flagged points each square has, up to 255. */
  count(squares: Int32Array, isSource: Uint8Array): Uint8Array {
    const counts = new Uint8Array(this.size);
    countRange(0, squares.length, squares, isSource, counts);
    return counts;
  }

  setCounts(counts: Uint8Array): void {
    const sums = (this.sums = new Uint32Array(this.size + 1));
    for (let square = 0; square < this.size; square++)
      sums[square + 1] = sums[square] + counts[square];
  }

  /** The first square and the end of each row that a box touches, widened by one for rounding. */
  private runsOf({ min, max }: Pick<Bounds, "min" | "max">): number[][] {
    const [[left, right], [bottom, top]] = [this.width, this.height].map((count, axis) =>
      [-1, 2].map((more, end) => {
        const number = Math.floor(([min, max][end][axis] - this.corner[axis]) / this.side) + more;
        return Math.min(Math.max(number, 0), count);
      }),
    );
    return Array.from({ length: top - bottom }, (_, row) =>
      [left, right].map((at) => (bottom + row) * this.width + at),
    );
  }

  markBox(box: Pick<Bounds, "min" | "max">): Uint8Array {
    const marks = new Uint8Array(this.size);
    for (const [first, end] of this.runsOf(box)) marks.fill(1, first, end);
    return marks;
  }

  touches(marks: Uint8Array, box: Pick<Bounds, "min" | "max">): boolean {
    return this.runsOf(box).some(([first, end]) => marks.subarray(first, end).includes(1));
  }

  /** Visits each row of the squares whose centres are within `radius` squares of this one's. */
  private forDisc(
    square: number,
    radius: number,
    visit: (first: number, end: number) => void,
  ): void {
    const { width, height } = this;
    const [x, y] = [square % width, Math.floor(square / width)];
    for (let row = Math.max(y - radius, 0); row <= Math.min(y + radius, height - 1); row++) {
      const half = Math.floor(Math.sqrt(radius ** 2 - (row - y) ** 2));
      visit(row * width + Math.max(x - half, 0), row * width + Math.min(x + half + 1, width));
    }
  }

  /** The least radius, up to `most`, within which a square has enough points. */
  private radiusOf(square: number, most: number): number {
    const sums = this.sums!;
    const suffices = (radius: number): boolean => {
      let count = 0;
      this.forDisc(square, radius, (first, end) => (count += sums[end] - sums[first]));
      return count >= IDW_NEIGHBORS;
    };
    let [low, high] = [0, 0];
    while (high < most && !suffices(high)) [low, high] = [high + 1, Math.min(2 * high + 1, most)];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (suffices(middle)) high = middle;
      else low = middle + 1;
    }
    return high;
  }

  /** Marks the squares that may hold a neighbour of some place in the `asked` squares. */
  markNeeded(asked: Uint8Array, maxDistance = Infinity): Uint8Array {
    const most = Math.min(Math.ceil(maxDistance / this.side), this.width + this.height);
    const changes = new Int32Array(this.size + 1);
    for (let square = 0; square < this.size; square++) {
      if (!asked[square]) continue;
      this.forDisc(square, this.radiusOf(square, most) + SLACK, (first, end) => {
        changes[first]++;
        changes[end]--;
      });
    }
    const marks = new Uint8Array(this.size);
    for (let square = 0, depth = 0; square < this.size; square++)
      marks[square] = Number((depth += changes[square]) > 0);
    return marks;
  }
}
