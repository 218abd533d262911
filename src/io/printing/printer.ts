// The kernels that print numbers, with a memory of their own on each thread. They need no job and no
// worker, so any thread can call them.
import { asBytes } from "../../core/dtype.js";
import { showBytes, tooLarge } from "../../core/errors.js";
import { fromBase64 } from "../binary/bytes.js";
import { binary, type Kernel, memoryFlagsAt } from "./kernels.generated.js";
import { GREATEST_POWER, LEAST_POWER, POWERS_AT, SPILL_BYTES } from "./kernels/layout.js";

const PAGE_BYTES = 65536;
const MAX_PAGES = 65536;
const UNSHARED_WITH_MAXIMUM = 1;
/** A WebAssembly memory never shrinks, so one that has grown beyond this is not used again. */
const MOST_KEPT_BYTES = 2 ** 25;
const FIRST_FREE_BYTE = POWERS_AT + 16 * (GREATEST_POWER - LEAST_POWER + 1);

/** In UTF-8, for each unit of a string. */
const MOST_BYTES_PER_UNIT = 3;
const encoder = /* @__PURE__ */ new TextEncoder();

/** Fills the table with the leading 128 bits of each power of ten, rounded up. */
function fillPowers(table: BigUint64Array): void {
  const set = (power: number, bits: bigint): void => {
    table[2 * (power - LEAST_POWER)] = bits;
    table[2 * (power - LEAST_POWER) + 1] = bits >> 64n;
  };
  // A power of ten has the same leading bits as that power of five.
  for (let power = 0, five = 1n; power <= GREATEST_POWER; power++, five *= 5n) {
    const length = BigInt(Math.floor(power * Math.log2(5)) + 1);
    set(power, -((-five << 128n) >> length));
    if (power > 0 && -power >= LEAST_POWER) set(-power, (1n << (127n + length)) / five + 1n);
  }
}

export class Printer {
  readonly memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES });
  readonly kernels: Record<Kernel, (...parameters: number[]) => number>;
  private bytes = new Uint8Array(this.memory.buffer);
  private free = FIRST_FREE_BYTE;

  constructor() {
    const code = fromBase64(binary);
    code[memoryFlagsAt] = UNSHARED_WITH_MAXIMUM;
    const imports = { env: { memory: this.memory } };
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(code), imports);
    this.kernels = exports as Printer["kernels"];
    fillPowers(new BigUint64Array(this.memory.buffer, POWERS_AT));
  }

  /** Returns the address of a block. Earlier views of the memory may become invalid. */
  allocate(bytes: number): number {
    const address = this.free;
    this.free += Math.ceil(bytes / 8) * 8;
    const missing = this.free + SPILL_BYTES - this.bytes.length;
    if (missing > 0) {
      try {
        this.memory.grow(Math.ceil(missing / PAGE_BYTES));
      } catch {
        throw tooLarge(`one part of the text needs ${showBytes(this.free)} of memory: write less`);
      }
      this.bytes = new Uint8Array(this.memory.buffer);
    }
    return address;
  }

  /** Copies an array into a new block, and returns its address. */
  store(data: ArrayBufferView): number {
    const address = this.allocate(data.byteLength);
    this.bytes.set(asBytes(data), address);
    return address;
  }

  /** Copies a text into a new block as UTF-8. */
  storeText(text: string): [address: number, length: number] {
    const address = this.allocate(MOST_BYTES_PER_UNIT * text.length);
    const { written } = encoder.encodeInto(text, this.bytes.subarray(address));
    return [address, written];
  }

  /** Returns a copy of the bytes between two addresses, which a kernel may have returned as signed. */
  read(start: number, end: number): Uint8Array {
    return this.bytes.slice(start, end >>> 0);
  }

  freeAll(): void {
    this.free = FIRST_FREE_BYTE;
  }
}

let idle: Printer | undefined;

/** Lends this thread's printer to `print`. No block outlives the call. */
export function withPrinter<Result>(print: (printer: Printer) => Result): Result {
  const printer = idle ?? new Printer();
  idle = undefined;
  try {
    return print(printer);
  } finally {
    printer.freeAll();
    if (printer.memory.buffer.byteLength <= MOST_KEPT_BYTES) idle = printer;
  }
}
