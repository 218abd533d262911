import { allocate, type DType, type TypedArray } from "../../core/dtype.js";
import type { Value } from "../../core/mask.js";
import type { JoinedPieces } from "./wrapped-edges.js";

/** The values that fill some holes, and for each piece of background the number of its value from 1, or 0. */
export interface Fillings {
  readonly numbers: Uint32Array;
  readonly values: TypedArray;
}

const enum Rim {
  Unknown,
  OneValue,
  Open,
}

/** Gathers the values around each hole. A hole stays open if it meets several, or the outside. */
export class Rims {
  private readonly states: { [hole: number]: Rim; length: number };
  private readonly values: TypedArray;

  constructor(
    dtype: DType,
    count: number,
    private readonly joined?: JoinedPieces,
  ) {
    this.states = allocate("uint8", count + 1);
    this.values = allocate(dtype, count + 1);
    joined?.open.forEach((piece) => this.open(piece));
  }

  meet(piece: number, value: Value): void {
    const hole = this.holeOf(piece);
    if (this.states[hole] === Rim.Unknown) {
      this.states[hole] = Rim.OneValue;
      this.values[hole] = value;
    } else if (this.values[hole] !== value) {
      this.states[hole] = Rim.Open;
    }
  }

  open(piece: number): void {
    this.states[this.holeOf(piece)] = Rim.Open;
  }

  fillings(): Fillings {
    const numbers = allocate("uint32", this.states.length);
    const values = this.values.slice();
    let filled = 0;
    for (let piece = 1; piece < numbers.length; piece++) {
      const hole = this.holeOf(piece);
      if (this.states[hole] !== Rim.OneValue) continue;
      values[filled] = this.values[hole];
      numbers[piece] = ++filled;
    }
    return { numbers, values: values.subarray(0, filled) };
  }

  private holeOf(piece: number): number {
    return this.joined?.roots.get(piece) ?? piece;
  }
}
