import {
  checkCall,
  flag,
  list,
  type Option,
  type OptionsOf,
  positive,
  required,
} from "../../core/declarations.js";
import { invalidOption, show, tooLarge } from "../../core/errors.js";
import { type Grid, MAX_CELLS, showShape } from "../../core/grid.js";
import { valueRange } from "../../core/mask.js";
import type { CallOptions } from "../../core/options.js";
import type { Elsewhere, MeshIn, PointsIn } from "../../core/places.js";
import type { MeshFacts } from "../../mesh/tree.js";

export interface VoxelMeta {
  format: "voxels";
  /** The z, y and x of the first voxel's centre. */
  origin: number[];
  /** Four rows that take a voxel's `[x, y, z, 1]` to its centre. */
  affine: number[][];
}

/** `[z, y, x]`. A mesh gives uint8, or float32 with `signed`, and points give uint32. */
export type Voxels<G = Grid<Uint8Array | Float32Array | Uint32Array>> = G & { meta: VoxelMeta };

type Ranges = readonly (readonly [number, number])[];

function ranges(): Option<Ranges> {
  const option = list(valueRange());
  const check = (name: string, value: unknown): Ranges => {
    const ends = option.check(name, value);
    if (ends.length === 3 && ends.flat().every(Number.isFinite)) return ends as Ranges;
    throw invalidOption(name, `must be three finite ranges, of x, y and z, but is ${show(value)}`);
  };
  return { ...option, fallback: undefined, check };
}

export const VOXELIZE_OPTIONS = {
  /** The side of the voxels. Their centres lie at (i + ½) times this. */
  voxelSize: required(positive()),
  /** The ranges of x, y and z to cover. Without it, the grid holds all points, or a mesh and one more voxel on each side. */
  box: ranges(),
  /** Gives the distance from each centre to a mesh, which is negative inside. */
  signed: flag(),
};

export interface VoxelizeOptions<Out = Voxels>
  extends OptionsOf<typeof VOXELIZE_OPTIONS>, CallOptions<Out> {}

type VoxelsIn<P> = P extends Elsewhere ? Voxels<P["grid"]> : Voxels;

export interface VoxelizeOperation<P> {
  /** 1 for each voxel whose centre lies inside a mesh. Without `indices`, the number of points in each voxel. */
  voxelize(
    input: MeshIn<P> | PointsIn<P>,
    options: VoxelizeOptions<VoxelsIn<P>>,
  ): Promise<VoxelsIn<P>>;
}

export interface VoxelizePlan {
  readonly voxelSize: number;
  readonly box?: Ranges;
  readonly signed: boolean;
  readonly isMesh: boolean;
  readonly dtype: "uint8" | "float32" | "uint32";
}

export function planVoxelize(isMesh: boolean, options: VoxelizeOptions<unknown>): VoxelizePlan {
  const { voxelSize, box, signed } = checkCall("voxelize", options, VOXELIZE_OPTIONS);
  if (signed && !isMesh) {
    throw invalidOption("signed", "needs a mesh, and these are points without triangles");
  }
  return {
    voxelSize,
    box,
    signed,
    isMesh,
    dtype: isMesh ? (signed ? "float32" : "uint8") : "uint32",
  };
}

export interface VoxelGrid {
  /** The number i of the first voxel along x, y and z. */
  readonly first: readonly number[];
  readonly shape: number[];
  readonly spacing: number[];
  readonly cells: number;
  readonly meta: VoxelMeta;
}

/** A row is the least that a task or a pass takes. */
const LONGEST_SIDE = 2 ** 20;
/** A range's end that is a multiple of the voxel size but for rounding adds no voxel. */
const ROUNDING = 1e-9;

export function voxelsAround(
  { min, max }: MeshFacts["box"],
  { voxelSize, box, isMesh }: VoxelizePlan,
): VoxelGrid {
  const margin = Number(isMesh);
  const ends = [0, 1, 2].map((axis) => {
    if (box) {
      const low = Math.floor(box[axis][0] / voxelSize + ROUNDING);
      return [low, Math.max(Math.ceil(box[axis][1] / voxelSize - ROUNDING), low + 1)];
    }
    if (min[axis] > max[axis]) return [0, 0];
    return [
      Math.floor(min[axis] / voxelSize) - margin,
      Math.floor(max[axis] / voxelSize) + 1 + margin,
    ];
  });
  const shape = ends.map(([low, high]) => high - low).reverse();
  const cells = shape[0] * shape[1] * shape[2];
  if (!(
    cells <= MAX_CELLS &&
    Math.max(...shape) <= LONGEST_SIDE &&
    ends.flat().every(Number.isSafeInteger)
  )) {
    throw tooLarge(
      (name) =>
        `${name("voxelSize")} ${voxelSize} would give ${showShape(shape)} voxels, and a grid holds under 2³¹, ` +
        `with at most 2²⁰ a side: give a larger one, or a ${name("box")}`,
    );
  }
  const first = ends.map(([low]) => low);
  const centre = first.map((voxel) => (voxel + 0.5) * voxelSize);
  const rows = centre.map((at, axis) => [
    ...[0, 1, 2].map((other) => (other === axis ? voxelSize : 0)),
    at,
  ]);
  const meta = {
    format: "voxels" as const,
    origin: centre.toReversed(),
    affine: [...rows, [0, 0, 0, 1]],
  };
  return { first, shape, cells, spacing: shape.map(() => voxelSize), meta };
}
