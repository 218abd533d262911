// A hash table from the bits of a value to those of its result, which the host fills and both engines read.
// Probing is linear and never wraps. A key of 0 marks an empty slot, so the value 0 has slot 0 to itself.
import { allocate, ARRAY_TYPES, type DType, isBigInt, type TypedArray } from "../../core/dtype.js";
import type { Value } from "../../core/mask.js";
import { GOLDEN, MIX, SLOT_WORDS } from "./kernels/layout.js";

/** One value of a type, which can be read as a low and a high word. */
export class Element {
  readonly words = new Uint32Array(2);
  private readonly typed: TypedArray;
  private readonly isBig: boolean;

  constructor(dtype: DType) {
    this.typed = new ARRAY_TYPES[dtype](this.words.buffer);
    this.isBig = isBigInt(dtype);
  }

  /** Stores the value as the type would, with 0 for -0, and gives what was stored. */
  store(value: Value): Value {
    const isWhole = typeof value === "bigint" || Number.isInteger(value);
    this.typed[0] = this.isBig ? BigInt(isWhole ? value : 0) : Number(value) + 0;
    return this.typed[0];
  }
}

export class ValueTable {
  readonly shift: number;
  private readonly slots: Uint32Array;
  /** The slots from here on are empty. */
  private end: number;
  private hasZero = false;

  /** At most half of the slots that a hash can name are ever in use. */
  constructor(mostValues: number) {
    this.shift = Math.clz32(2 * mostValues + 1);
    this.end = 1 + 2 ** (32 - this.shift);
    this.slots = allocate("uint32", SLOT_WORDS * (this.end + mostValues + 1));
  }

  /** The slots, of which the last is empty. */
  get words(): Uint32Array {
    return this.slots.subarray(0, SLOT_WORDS * (this.end + 1));
  }

  /** The words of a value's result, if it has one. */
  get({ words }: Element): Uint32Array | undefined {
    const at = this.find(words[0], words[1]);
    const isUsed = at === 0 ? this.hasZero : (this.slots[at] | this.slots[at + 1]) !== 0;
    return isUsed ? this.slots.subarray(at + 2, at + 4) : undefined;
  }

  set({ words }: Element, result: Element): void {
    const at = this.find(words[0], words[1]);
    this.slots[at] = words[0];
    this.slots[at + 1] = words[1];
    this.slots[at + 2] = result.words[0];
    this.slots[at + 3] = result.words[1];
    this.hasZero ||= at === 0;
    this.end = Math.max(this.end, at / SLOT_WORDS + 1);
  }

  /** The first word of the slot that has this key, or else of the empty one where it belongs. */
  private find(low: number, high: number): number {
    if ((low | high) === 0) return 0;
    const { slots } = this;
    let at = SLOT_WORDS * (1 + (Math.imul(low ^ Math.imul(high, MIX), GOLDEN) >>> this.shift));
    while ((slots[at] | slots[at + 1]) !== 0 && (slots[at] !== low || slots[at + 1] !== high)) {
      at += SLOT_WORDS;
    }
    return at;
  }
}
