// The step of pipelines.
import { strided } from "../../io/cloud/columns.js";
import type { TableColumns } from "../../io/types.js";
import { defineStep } from "../../pipeline/step.js";
import { FOREGROUNDS, type GridValue, table, unitColumn } from "../../pipeline/values.js";
import { type Contacts, CONTACTS_OPTIONS } from "./plan.js";

function throatColumns(
  { diameter, length, section, position }: Contacts,
  { pixels: { shape, spacing } }: GridValue,
): TableColumns {
  // Distances are float32, and would be written with digits that they do not have.
  const columns: TableColumns = {
    diameter: new Float32Array(diameter!),
    length: length!,
    section: section!,
  };
  [..."zyx"].slice(-shape.length).forEach((axis, at) => {
    columns[`position_${axis}`] = strided(position!, at, shape.length);
    if (spacing)
      columns[`position_${axis}_physical`] = strided(position!, at, shape.length, spacing[at]);
  });
  return columns;
}

export const contacts = defineStep({
  summary: "Makes a table with a row for each two labels that touch",
  options: CONTACTS_OPTIONS,
  takes: FOREGROUNDS,
  gives: "table",
  cost: "label",
  async run(grid, options, run) {
    const found = await run.engine.contacts(grid.pixels, { ...options, ...run.call });
    const { count, a, b, pairs, area } = found;
    run.report({ facts: { contacts: count } });
    return table({
      a,
      b,
      pairs,
      area,
      ...(found.position && throatColumns(found, grid)),
      ...unitColumn(grid, count),
    });
  },
});

export const poreNetwork = defineStep({
  summary: "Makes a network of the labels and their throats, with the columns that OpenPNM imports",
  options: { connectivity: CONTACTS_OPTIONS.connectivity },
  takes: FOREGROUNDS,
  gives: "network",
  cost: "distance",
  async run({ pixels }, options, run) {
    const throats = await run.engine.contacts(pixels, { ...options, throats: true, ...run.call });
    const pores = await run.engine.measure(pixels);
    run.report({ facts: { pores: pores.count, throats: throats.count } });
    const { networkColumns } = await import("./network.js");
    return { kind: "network" as const, columns: networkColumns(pores, throats, pixels) };
  },
});
