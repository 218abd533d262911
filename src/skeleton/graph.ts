// The pixels of a skeleton as a graph, in which pixels that touch in any way are neighbours.
import { allocate, type TypedArray } from "../core/dtype.js";
import { MAX_CELLS, type Triple } from "../core/grid.js";
import { STEPS } from "../flood/passes.js";

/** A direction is a place in the 3 × 3 × 3 box around a pixel, in C order. */
export const CENTRE = 13;

/** Lets a long loop on the host be aborted, and the event loop run. */
export type Pause = () => Promise<void>;
/** A loop pauses when its count has none of these bits. */
export const PAUSE_BITS = 0x3ffff;

/** The length of a step in each direction. */
export function moveLengths([depth, height, width]: Triple): Float64Array {
  return Float64Array.from(STEPS, ([z, y, x]) => Math.hypot(z * depth, y * height, x * width));
}

/** A node is a place in the list of pixels. Its links run from its start to that of the next node. */
export interface PixelGraph {
  readonly starts: Int32Array;
  readonly targets: Int32Array;
  readonly directions: Uint8Array;
}

class Linker implements PixelGraph {
  readonly starts: Int32Array;
  targets: Int32Array;
  directions: Uint8Array;
  /** For each of the nine rows around a pixel, the first node that may be a neighbour. None moves back. */
  private readonly cursors = new Int32Array(9);

  /** `pixels` ends with a number above any index, which stops every scan. */
  constructor(
    private readonly pixels: Int32Array,
    private readonly size: Triple,
    private readonly labels?: TypedArray,
  ) {
    this.starts = new Int32Array(pixels.length);
    this.targets = new Int32Array(3 * pixels.length);
    this.directions = new Uint8Array(this.targets.length);
  }

  /** Links the nodes of one row from `first` on, and returns the next node. */
  linkRow(first: number): number {
    const { pixels, starts, cursors, labels, size } = this;
    const height = size[1];
    const width = size[2];
    const row = (pixels[first] / width) | 0;
    const z = (row / height) | 0;
    const y = row - z * height;
    const rowStart = row * width;
    const rowEnd = rowStart + width;
    const endSlice = z + 1 < size[0] ? 3 : 2;
    const endLine = y + 1 < height ? 3 : 2;
    let links = starts[first];
    let node = first;
    for (; pixels[node] < rowEnd; starts[++node] = links) {
      if (links + 27 > this.targets.length) this.grow();
      const { targets, directions } = this;
      const pixel = pixels[node];
      const before = pixel > rowStart ? 1 : 0;
      const after = pixel + 1 < rowEnd ? 1 : 0;
      for (let slice = z > 0 ? 0 : 1; slice < endSlice; slice++) {
        for (let line = y > 0 ? 0 : 1; line < endLine; line++) {
          const middle = pixel + ((slice - 1) * height + line - 1) * width;
          const around = 3 * slice + line;
          let other = cursors[around];
          while (pixels[other] < middle - before) other++;
          cursors[around] = other;
          for (; pixels[other] <= middle + after; other++) {
            if (other === node || (labels !== undefined && labels[other] !== labels[node]))
              continue;
            targets[links] = other;
            directions[links++] = 3 * around + 1 + pixels[other] - middle;
          }
        }
      }
    }
    return node;
  }

  private grow(): void {
    const { targets, directions } = this;
    (this.targets = allocate("int32", 2 * targets.length + 27)).set(targets);
    (this.directions = allocate("uint8", this.targets.length)).set(directions);
  }
}

/** `pixels` must rise. With `labels`, only pixels of one value are neighbours. */
export async function linkPixels(
  pixels: Uint32Array,
  size: Triple,
  pause: Pause,
  labels?: TypedArray,
): Promise<PixelGraph> {
  const stopped = new Int32Array(pixels.length + 1).fill(MAX_CELLS, -1);
  stopped.set(pixels);
  const linker = new Linker(stopped, size, labels);
  for (let node = 0; node < pixels.length;) {
    if (node > 0) await pause();
    for (const end = Math.min(node + PAUSE_BITS, pixels.length); node < end;)
      node = linker.linkRow(node);
  }
  return linker;
}
