// Computes sums over neighbouring cells from blocks that overlap by one cell.
//
// Each block is read with the layer before it along each axis, so any two touching cells lie
// together in some block. Whatever lies in a shared layer is then counted twice. By inclusion and
// exclusion, each block therefore subtracts its layers, adds the edges where they meet, and
// subtracts their corner. This works for contacts, for Crofton's surface area and for the Euler
// number.
import { type Box, triple } from "../../core/boxes.js";
import type { Grid } from "../../core/grid.js";

export function withLayersBefore({ start, size }: Box): Box {
  return {
    start: triple((axis) => Math.max(start[axis] - 1, 0)),
    size: triple((axis) => size[axis] + Math.min(start[axis], 1)),
  };
}

function stridesOf(shape: readonly number[]): number[] {
  return shape.map((_, axis) => shape.slice(axis + 1).reduce((cells, side) => cells * side, 1));
}

/** The block's own cells, within the `grown` grid that was read for it. */
export function ownCells(grown: Grid, { size }: Box): Grid {
  const [shape, stride] = [size.slice(-grown.shape.length), stridesOf(grown.shape)];
  const offset = shape.reduce(
    (at, side, axis) => at + (grown.shape[axis] - side) * stride[axis],
    0,
  );
  return { ...grown, shape, stride, offset };
}

/** The views of the `grown` grid whose sums, each with its sign, are the block's share of the whole. */
export function signedViews(grown: Grid, { size }: Box): { view: Grid; sign: number }[] {
  const own = size.slice(-grown.shape.length);
  return grown.shape.reduce(
    (views, side, axis) => {
      const layers = views.map(({ view, sign }) => ({
        view: { ...view, shape: view.shape.with(axis, 1) },
        sign: -sign,
      }));
      return side > own[axis] ? [...views, ...layers] : views;
    },
    [{ view: { ...grown, stride: stridesOf(grown.shape) }, sign: 1 }],
  );
}
