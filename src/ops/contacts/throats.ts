// The columns of throats, from what the engines find and from the pores' centroids.
import { allocate } from "../../core/dtype.js";
import type { GridLayout } from "../../core/grid.js";
import { rowFinder } from "../../core/sorted.js";
import type { RegionTable } from "../../core/table.js";
import { THROAT_WORDS } from "../../measure/kernels/layout.js";
import { type Contacts, faceAreasOf } from "./plan.js";

export function withThroats(
  contacts: Contacts,
  words: Uint32Array,
  pores: RegionTable,
  grid: GridLayout,
): Contacts {
  const [{ count, a, b }, { shape, spacing = [1, 1, 1] }] = [contacts, grid];
  const [radii, faces] = [new Float32Array(words.buffer), new Int32Array(words.buffer)];
  const [axes, [areaZ, areaY, areaX], rowOf] = [
    shape.length,
    faceAreasOf(grid),
    rowFinder(pores.label),
  ];
  const [diameter, length, section] = [0, 1, 2].map(() => allocate("float64", count));
  const position = allocate("uint32", axes * count);
  const distanceTo = (pore: number, row: number): number => {
    let square = 0;
    for (let axis = 0; axis < axes; axis++)
      square +=
        ((pores.centroid[axes * pore + axis] - position[axes * row + axis]) * spacing[axis]) ** 2;
    return Math.sqrt(square);
  };
  for (let row = 0, at = 0; row < count; row++, at += THROAT_WORDS) {
    for (let axis = axes - 1, rest = ~words[at + 1] >>> 0; axis >= 0; axis--) {
      position[axes * row + axis] = rest % shape[axis];
      rest = Math.floor(rest / shape[axis]);
    }
    diameter[row] = 2 * radii[at];
    length[row] = distanceTo(rowOf(a[row]), row) + distanceTo(rowOf(b[row]), row);
    section[row] = Math.sqrt(
      (faces[at + 2] * areaZ) ** 2 + (faces[at + 3] * areaY) ** 2 + (faces[at + 4] * areaX) ** 2,
    );
  }
  return { ...contacts, diameter, position, length, section };
}
