// Labels on which objects are deleted, merged and cut. Each change visits only the box of its object.
import { indexIn, positionIn, triple } from "#internal/core/boxes.js";
import type { Triple } from "#internal/core/grid.js";
import type { Line } from "../../protocol.js";

export interface Region {
  /** The corners of a box that holds it, both inclusive. */
  least: Triple;
  greatest: Triple;
  /** The value of its pixels in the input. */
  value: number | bigint;
}

const STEPS_AROUND = Array.from({ length: 27 }, (_, at) =>
  positionIn([3, 3, 3], at).map((step) => step - 1),
);

export class CorrectedLabels {
  /** A number is never used twice, so that a later correction cannot mean another object. */
  private highest = 0;

  constructor(
    readonly data: Uint32Array,
    private readonly size: Triple,
    readonly regions: Map<number, Region>,
  ) {
    for (const label of regions.keys()) this.highest = Math.max(this.highest, label);
  }

  private pixelsOf(label: number): number[] {
    const [{ least, greatest }, pixels] = [this.regions.get(label)!, Array<number>()];
    for (let z = least[0]; z <= greatest[0]; z++) {
      for (let y = least[1]; y <= greatest[1]; y++) {
        const row = indexIn(this.size, [z, y, 0]);
        for (let x = least[2]; x <= greatest[2]; x++)
          if (this.data[row + x] === label) pixels.push(row + x);
      }
    }
    return pixels;
  }

  /** Gives an object's pixels to another, or with 0 to the background. */
  giveTo(label: number, other: number): void {
    for (const pixel of this.pixelsOf(label)) this.data[pixel] = other;
    const [given, kept] = [this.regions.get(label)!, this.regions.get(other)];
    this.regions.delete(label);
    if (!kept) return;
    this.regions.set(other, {
      value: kept.value,
      least: triple((axis) => Math.min(given.least[axis], kept.least[axis])),
      greatest: triple((axis) => Math.max(given.greatest[axis], kept.greatest[axis])),
    });
  }

  /** On which side of the line a pixel's middle lies, and how far along it, from 0 to 1. */
  private locate({ axes, ends: [from, to] }: Line, place: readonly number[]): [number, number] {
    const [across, down] = axes.map((axis, at) => place[axis] + 0.5 - from[at]);
    const [right, below] = [to[0] - from[0], to[1] - from[1]];
    return [
      right * down - below * across,
      (right * across + below * down) / (right ** 2 + below ** 2),
    ];
  }

  /** In a volume the line has no ends, since other slices of the object may be wider. */
  private crosses(line: Line, from: readonly number[], to: readonly number[]): boolean {
    const [[side, along], [otherSide, otherAlong]] = [
      this.locate(line, from),
      this.locate(line, to),
    ];
    if (side > 0 === otherSide > 0) return false;
    const crossing = along + ((otherAlong - along) * side) / (side - otherSide);
    return this.size[0] > 1 || (crossing >= 0 && crossing <= 1);
  }

  /** Takes the pixels that `seed` reaches without crossing the line, and tells what lies just across it. */
  private takePart(
    line: Line,
    seed: number,
    left: Set<number>,
  ): { part: number[]; across: number[] } {
    const [part, across, label] = [[seed], Array<number>(), this.data[seed]];
    left.delete(seed);
    for (const pixel of part) {
      const place = positionIn(this.size, pixel);
      for (const step of STEPS_AROUND) {
        const next = triple((axis) => place[axis] + step[axis]);
        if (next.some((at, axis) => at < 0 || at >= this.size[axis])) continue;
        const neighbor = indexIn(this.size, next);
        if (this.data[neighbor] !== label) continue;
        if (this.crosses(line, place, next)) across.push(neighbor);
        else if (left.delete(neighbor)) part.push(neighbor);
      }
    }
    return { part, across };
  }

  /** Each part that the line cuts off gets a new number, and no pixel is lost. Tells whether there was one. */
  cut(label: number, line: Line): boolean {
    const [left, before] = [new Set(this.pixelsOf(label)), this.highest];
    const [reached, parts] = [new Set<number>(), Array<number[]>()];
    for (const seed of left) {
      const { part, across } = this.takePart(line, seed, left);
      // A piece that was apart before the cut keeps its number, as does the first piece at the line.
      if (across.some((pixel) => reached.has(pixel))) parts.push(part);
      if (across.length > 0) for (const pixel of part) reached.add(pixel);
    }
    for (const part of parts) {
      this.regions.set(++this.highest, this.regions.get(label)!);
      for (const pixel of part) this.data[pixel] = this.highest;
    }
    return this.highest > before;
  }
}
