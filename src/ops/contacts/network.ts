// A pore network as the table that OpenPNM's `network_from_csv` reads. Pores and throats stand side by
// side, and the shorter columns end in NaN.
import { allocate } from "../../core/dtype.js";
import type { Grid } from "../../core/grid.js";
import { rowFinder } from "../../core/sorted.js";
import type { RegionTable } from "../../core/table.js";
import { equivalentDiametersOf } from "../../measure/shapes.js";
import type { Contacts } from "./plan.js";

export function networkColumns(
  pores: RegionTable,
  throats: Contacts,
  { shape, spacing }: Pick<Grid, "shape" | "spacing">,
): Record<string, Float64Array> {
  const columns: Record<string, Float64Array> = {};
  const add = (name: string, valueAt: (row: number) => number | bigint): void => {
    const column = allocate("float64", Math.max(pores.count, throats.count)).fill(NaN);
    const { count } = name.startsWith("pore") ? pores : throats;
    for (let row = 0; row < count; row++) column[row] = Number(valueAt(row));
    columns[name] = column;
  };
  const axes = shape.length;
  // OpenPNM has x, y and z in that order, and an image lies at z = 0.
  const addPlaces = (name: string, places: Float64Array | Uint32Array): void =>
    [axes - 1, axes - 2, axes - 3].forEach((axis, at) =>
      add(`${name}[${at}]`, (row) =>
        axis < 0 ? 0 : places[axes * row + axis] * (spacing?.[axis] ?? 1),
      ),
    );
  const [rowOf, diameters] = [rowFinder(pores.label), equivalentDiametersOf(pores.volume, axes)];
  addPlaces("pore.coords", pores.centroid);
  add("pore.region_label", (row) => pores.label[row]);
  add("pore.volume", (row) => pores.volume[row]);
  add("pore.diameter", (row) => diameters[row]);
  shape.forEach((length, axis) => {
    const name = `pore.${"xyz"[axes - 1 - axis]}`;
    add(`${name}min`, (row) => Number(pores.boxMin[axes * row + axis] === 0));
    add(`${name}max`, (row) => Number(pores.boxMax[axes * row + axis] === length - 1));
  });
  add("throat.conns[0]", (row) => rowOf(throats.a[row]));
  add("throat.conns[1]", (row) => rowOf(throats.b[row]));
  addPlaces("throat.global_peak", throats.position!);
  add("throat.diameter", (row) => throats.diameter![row]);
  add("throat.total_length", (row) => throats.length![row]);
  add("throat.cross_sectional_area", (row) => throats.section![row]);
  return columns;
}
