// The words over a grid's picture: about the selected object, the pointer's cell and the colours.
import { capitalised, counted } from "#internal/pipeline/text.js";
import { effect, signal } from "@preact/signals-core";
import { GRID_VIEWS } from "../../job/views.js";
import { nounsOf, unitOf } from "../nouns.js";
import { showCaption, showLegend, showPointed } from "../overlays.js";
import { grid } from "../state/file.js";
import { isCurrent, result } from "../state/result.js";
import { selected, selectedRow } from "../state/selection.js";
import { isSolid } from "../state/settings.js";
import { answerTo } from "../state/work.js";
import { plural, showNumber, showValue } from "../words.js";
import { instruction } from "./correcting.js";
import { AXES } from "./plane.js";

const HINT = "Drag to pan, scroll to zoom, click a region";
const SOLID_HINT = "Drag to orbit, scroll to zoom, click an object";
const NEIGHBORS_NAMED = 12;

export const pointedCell = signal<number>();

/** The labels that share a face with the selected one. */
export const neighbors = answerTo(
  () =>
    grid.value && selected.value && isCurrent.value
      ? { open: grid.value, label: selected.value, of: result.value }
      : undefined,
  ({ open, label }) => open.ask((session) => session.neighborsOf(label)),
);

function describeSelection(): string | undefined {
  const [found, touching] = [selectedRow.value, neighbors.value];
  if (!found) return undefined;
  const { noun, part } = nounsOf(result.value!);
  const size = `${capitalised(noun)} ${found.row.label} has ${counted(found.row.size, part)}`;
  if (!touching?.length) return touching ? `${size}, and touches no other` : size;
  const more = touching.length - NEIGHBORS_NAMED;
  const named = `${plural(touching.length, noun)} ${touching.slice(0, NEIGHBORS_NAMED).join(", ")}`;
  return `${size}, and touches ${named}${more > 0 ? ` and ${showNumber(more)} more` : ""}`;
}

function placeOf(cell: number, shape: readonly number[]): string {
  const places = shape.map((size, axis) => {
    const stride = shape.slice(axis + 1).reduce((cells, side) => cells * side, 1);
    return `${AXES.at(axis - shape.length)} ${Math.floor(cell / stride) % size}`;
  });
  return places.join(", ");
}

export function showGridCaptions(): void {
  const pointed = answerTo(
    () => {
      const [open, cell] = [grid.value, pointedCell.value];
      return open && cell !== undefined ? { open, cell, of: result.value } : undefined;
    },
    async ({ open, cell, of }) => {
      const probe = await open.ask((session) => session.probe(cell, !of));
      if (!probe) return [];
      const { value, filtered, label, length } = probe;
      const title = of && GRID_VIEWS[of.settings.view].title.toLowerCase();
      return [
        placeOf(cell, open.facts.shape),
        `value ${showValue(value)}`,
        filtered !== undefined && `filtered ${showValue(filtered)}`,
        label > 0 && of && `${nounsOf(of).noun} ${label}`,
        length !== undefined && `${title} ${showNumber(length)} ${unitOf(open.facts)}`,
      ];
    },
    ({ open }) => open,
  );
  effect(() => {
    if (!grid.value) return;
    const peak = result.value?.run.scale?.[1];
    showLegend(peak ? ["0", `${showNumber(peak)} ${unitOf(grid.value.facts)}`] : undefined);
    showCaption(instruction() ?? describeSelection(), isSolid.value ? SOLID_HINT : HINT);
    showPointed(pointed.value ?? []);
  });
}
