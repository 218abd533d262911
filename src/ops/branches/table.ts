// Makes the table of branches from a skeleton's pixels, for both engines.
import { allocate, type TypedArray } from "../../core/dtype.js";
import { type GridLayout, toTriple } from "../../core/grid.js";
import { distanceBetween, positionsOf, stepsIn } from "../../core/lines.js";
import { UnionFind } from "../../core/union-find.js";
import { linkPixels, moveLengths, type Pause } from "../../skeleton/graph.js";
import { type Paths, tracePaths } from "../../skeleton/trace.js";
import type { Branches } from "./plan.js";

const LOOP = 3;

function radiusColumns({ offsets, nodes, lengths }: Paths, atNodes: TypedArray): Partial<Branches> {
  const radii = new Float32Array(nodes.length);
  for (let at = 0; at < nodes.length; at++) radii[at] = Number(atNodes[nodes[at]]);
  const [meanRadius, minRadius] = [
    new Float64Array(lengths.length),
    new Float64Array(lengths.length),
  ];
  for (let row = 0; row < lengths.length; row++) {
    // A loop's first pixel counts once.
    const first = offsets[row] + Number(nodes[offsets[row]] === nodes[offsets[row + 1] - 1]);
    let sum = 0;
    let least = Infinity;
    for (let at = first; at < offsets[row + 1]; at++) {
      sum += radii[at];
      least = Math.min(least, radii[at]);
    }
    meanRadius[row] = sum / (offsets[row + 1] - first);
    minRadius[row] = least;
  }
  return { meanRadius, minRadius, radii };
}

/** `values` and `radii` have an entry for each of the `pixels`. */
export async function branchTable(
  grid: GridLayout,
  { pixels, values, radii }: { pixels: Uint32Array; values: TypedArray; radii?: TypedArray },
  pause: Pause,
): Promise<Branches> {
  const steps = stepsIn(grid);
  const graph = await linkPixels(pixels, grid.size, pause, values);
  const paths = tracePaths(graph, moveLengths(toTriple(steps, 1)));
  const { offsets, nodes, lengths, degrees } = paths;
  const count = lengths.length;
  const [onPaths, pieces] = [new Uint32Array(nodes.length), new UnionFind(pixels.length)];
  for (let row = 0; row < count; row++) {
    for (let at = offsets[row]; at < offsets[row + 1]; at++) {
      onPaths[at] = pixels[nodes[at]];
      pieces.unite(nodes[offsets[row]], nodes[at]);
    }
  }
  const components = pieces.toLabels();
  const table: Branches = {
    count,
    label: allocate(grid.dtype, count),
    component: new Uint32Array(count),
    from: new Uint32Array(count),
    to: new Uint32Array(count),
    type: new Uint8Array(count),
    length: lengths,
    chord: new Float64Array(count),
    offsets,
    positions: positionsOf(onPaths, grid.shape),
    ...(radii && radiusColumns(paths, radii)),
    ...{ components: components.count, ends: 0, junctions: 0, isolated: 0 },
  };
  for (let row = 0; row < count; row++) {
    const first = nodes[offsets[row]];
    const last = nodes[offsets[row + 1] - 1];
    table.label[row] = values[first];
    table.component[row] = components.labels[first];
    table.from[row] = pixels[first];
    table.to[row] = pixels[last];
    table.type[row] =
      first === last ? LOOP : Number(degrees[first] > 1) + Number(degrees[last] > 1);
    table.chord[row] = distanceBetween(table.positions, steps, offsets[row], offsets[row + 1] - 1);
  }
  for (let node = 0; node < degrees.length; node++) {
    if (degrees[node] === 0) table.isolated++;
    else if (degrees[node] === 1) table.ends++;
    else if (degrees[node] > 2) table.junctions++;
  }
  return table;
}
