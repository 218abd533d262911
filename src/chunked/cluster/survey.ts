// Stores the decoded tiles of a survey, and finds the points of other tiles that lie near a tile.
import type { Cloud } from "../../core/cloud.js";
import { stretched } from "../../io/crs/stretch.js";
import type { Scratch, RecordStore } from "../scratch.js";

/** The least x, y and z of a tile, and then the greatest. */
const BOUNDS = 6;

/** Widens the halo to every point that float64 rounding could bring within the radius. */
const SLACK = 1 + 1e-9;

/** Some of one tile's points. */
export interface Sample {
  readonly tile: number;
  readonly indices: Uint32Array;
  readonly positions: Float64Array;
}

export function sampleOf(
  tile: number,
  all: Float64Array,
  takes: (index: number) => boolean,
): Sample {
  const taken = new Uint32Array(all.length / 3);
  let count = 0;
  for (let index = 0; index < taken.length; index++) if (takes(index)) taken[count++] = index;
  const indices = taken.slice(0, count);
  if (count === taken.length) return { tile, indices, positions: all };
  const positions = new Float64Array(3 * count);
  for (let at = 0; at < count; at++) {
    for (let axis = 0; axis < 3; axis++) positions[3 * at + axis] = all[3 * indices[at] + axis];
  }
  return { tile, indices, positions };
}

export class Survey {
  private readonly tiles: RecordStore<{ positions: Float64Array; bounds: Float64Array }>;
  private readonly index: RecordStore<{ bounds: Float64Array }>;
  private bounds?: Float64Array;

  constructor(
    scratch: Scratch,
    readonly count: number,
    private readonly radius: number,
    private readonly dimensions: 2 | 3,
    private readonly stretch = 1,
  ) {
    this.tiles = scratch.recordStore("positions");
    this.index = scratch.recordStore("index");
  }

  /**
   * Stores a tile with bounds computed from its points, since those in a header are often stale.
   * Excluded points are NaN.
   */
  store(tile: number, positions: Float64Array): void {
    const bounds = new Float64Array(BOUNDS).fill(Infinity, 0, 3).fill(-Infinity, 3);
    for (let at = 0; at < positions.length; at += 3) {
      for (let axis = 0; axis < 3 && !Number.isNaN(positions[at]); axis++) {
        bounds[axis] = Math.min(bounds[axis], positions[at + axis]);
        bounds[3 + axis] = Math.max(bounds[3 + axis], positions[at + axis]);
      }
    }
    this.tiles.write(tile, { bounds, positions });
  }

  /** Returns whether any tile has a point. */
  gatherBounds(): boolean {
    const bounds = new Float64Array(BOUNDS * this.count);
    for (let tile = 0; tile < this.count; tile++)
      bounds.set(this.tiles.read(tile, "bounds"), BOUNDS * tile);
    this.index.write(0, { bounds });
    return bounds.some(Number.isFinite);
  }

  positionsOf(tile: number): Float64Array {
    return this.tiles.read(tile, "positions");
  }

  cloudOf(samples: readonly Pick<Sample, "positions">[]): Cloud {
    const positions = new Float64Array(
      samples.reduce((sum, sample) => sum + sample.positions.length, 0),
    );
    samples.reduce(
      (at, sample) => (positions.set(sample.positions, at), at + sample.positions.length),
      0,
    );
    return {
      positions: stretched(positions, this.stretch),
      stride: 3,
      dimensions: this.dimensions,
    };
  }

  /** The tile's own points and then its halo, tile by tile. `flagsOf` says which points count. */
  *around(tile: number, flagsOf?: (tile: number) => Uint8Array): Generator<Sample> {
    const bounds = (this.bounds ??= this.index.read(0, "bounds"));
    const own = bounds.subarray(BOUNDS * tile);
    const reaches = [1, 1, this.stretch].map((stretch) => (this.radius / stretch) * SLACK);
    const isNear = (values: Float64Array, low: number, high: number): boolean => {
      for (let axis = 0; axis < this.dimensions; axis++) {
        const reach = reaches[axis];
        if (!(
          own[axis] - values[high + axis] <= reach && values[low + axis] - own[3 + axis] <= reach
        ))
          return false;
      }
      return true;
    };
    const sample = (other: number): Sample => {
      const [positions, flags] = [this.positionsOf(other), flagsOf?.(other)];
      return sampleOf(
        other,
        positions,
        (at) => flags?.[at] !== 0 && (other === tile || isNear(positions, 3 * at, 3 * at)),
      );
    };
    yield sample(tile);
    for (let other = 0; other < this.count; other++) {
      if (other !== tile && isNear(bounds, BOUNDS * other, BOUNDS * other + 3)) yield sample(other);
    }
  }
}
