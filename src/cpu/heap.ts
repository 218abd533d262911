import { ARRAY_TYPES, type ArrayOf, type DType } from "../core/dtype.js";
import { showBytes, tooLarge } from "../core/errors.js";
import { PAGE_BYTES } from "./control-block.js";

const MAX_PAGES = 65536;

/**
 * Blocks are aligned and padded to a cache line, so that threads never share one, and so that a
 * vector load may run a little past a block's end.
 */
const ALIGNMENT = 64;

export function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

export function canShareMemory(): boolean {
  return typeof SharedArrayBuffer === "function" && globalThis.crossOriginIsolated !== false;
}

/** A first-fit allocator for one WebAssembly memory. New blocks are not zeroed. */
export class Heap {
  readonly shared = canShareMemory();
  readonly memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: this.shared });
  /** The memory's present buffer. Asking the memory for it is slow. */
  private buffer = this.memory.buffer;
  /** The bytes in use. */
  used = 0;
  /** The allocated blocks, in order of address. */
  private readonly blocks: { start: number; end: number }[] = [];

  get pages(): number {
    return this.buffer.byteLength / PAGE_BYTES;
  }

  allocate(bytes: number): number {
    const size = aligned(bytes) + ALIGNMENT;
    let start = ALIGNMENT;
    let place = 0;
    while (place < this.blocks.length && this.blocks[place].start < start + size) {
      start = this.blocks[place++].end;
    }
    const missing = Math.ceil((start + size) / PAGE_BYTES) - this.pages;
    try {
      if (missing > 0) {
        this.memory.grow(missing);
        this.buffer = this.memory.buffer;
      }
    } catch {
      throw tooLarge(
        `this call needs ${showBytes(this.used + size)} of WebAssembly memory or more, which ends ` +
          "at 4 GiB at most: dispose of trees no longer needed, or work in parts with vicinal/chunked",
      );
    }
    this.blocks.splice(place, 0, { start, end: start + size });
    this.used += size;
    return start;
  }

  free(address: number): void {
    const place = this.blocks.findIndex(({ start }) => start === address);
    const { start, end } = this.blocks.splice(place, 1)[0];
    this.used -= end - start;
  }

  /** The view is valid until the next allocation, which may move memory that is not shared. */
  view<D extends DType>(dtype: D, address: number, length: number): ArrayOf<D> {
    return new ARRAY_TYPES[dtype](this.buffer, address, length);
  }
}
