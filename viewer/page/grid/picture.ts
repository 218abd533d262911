// Keeps the picture of a grid up with the state.
import { computed, effect, untracked } from "@preact/signals-core";
import type { Look, Row } from "../../protocol.js";
import { showMarks, showScaleBar } from "../overlays.js";
import { grid, source } from "../state/file.js";
import { isCurrent, result } from "../state/result.js";
import { revealed, select, selected, selectedRow } from "../state/selection.js";
import { busyWith, keepUp } from "../state/work.js";
import { neighbors, pointedCell, unitOf } from "./captions.js";
import { contrast } from "./levels.js";
import { AXES, cornersIn, planeOf } from "./plane.js";
import { SliceView } from "./slice-view.js";
import { moveSlice, slices } from "./slices.js";

const plane = computed(() => {
  const { places, normal } = slices.value;
  return grid.value && planeOf(grid.value.facts, normal, places[normal]);
});

const look = computed((): Look => {
  const lit = selected.value ? [selected.value, ...(neighbors.value ?? [])] : [];
  return { isPlain: !result.value, contrast: contrast.value, lit: lit.sort((a, b) => a - b) };
});

/** A row's `centroid`, `box_min` or `box_max`, as z, y and x. */
function placeIn(row: Row, name: string): number[] {
  return AXES.map((axis) => row[`${name}_${axis}`] ?? 0);
}

/** The region's box in the picture, unless the slice misses it. */
function boxOf(row: Row | undefined): number[][] | undefined {
  if (!row || !plane.value) return undefined;
  const { places, normal } = slices.value;
  const [least, greatest] = [placeIn(row, "box_min"), placeIn(row, "box_max")];
  const isCut = least[normal] <= places[normal] && places[normal] <= greatest[normal];
  return isCut ? cornersIn(plane.value, least, greatest) : undefined;
}

async function pick(cell: number | undefined): Promise<void> {
  const shown = result.value;
  if (cell === undefined || !isCurrent.value) return select(0);
  const probe = await grid.value!.ask((session) => session.probe(cell, false));
  if (probe && result.value === shown) select(probe.label);
}

/** One view serves a file on any engine and in any reading, so that its pan and zoom stay. */
function mount(): () => void {
  const closing = new AbortController();
  const view = new SliceView(
    plane.value!,
    {
      paint: async (patch) => grid.value?.ask((session) => session.paint(patch, look.value)),
      pick: (cell) => void busyWith(() => pick(cell)),
      point: (cell) => (pointedCell.value = cell),
      turnPage(step) {
        const { places, normal } = slices.value;
        moveSlice(normal, places[normal] + step);
      },
      zoomed: (scale) => showScaleBar(scale, unitOf(grid.peek()!.facts)),
    },
    closing.signal,
  );
  revealed.value = undefined;
  const stops = [
    plane.subscribe((shown) => {
      if (!shown) return;
      view.setPlane(shown);
      showMarks(shown.marks);
    }),
    keepUp(() => [plane.value, look.value, result.value], view.repaint),
    effect(() => view.setBox(boxOf(selectedRow.value?.row))),
    // Every slice through a connected region's centroid cuts the region.
    revealed.subscribe((row) => {
      if (!row || !grid.value) return;
      slices.choose({ ...slices.value, places: placeIn(row, "centroid").map(Math.round) });
      view.reveal(boxOf(row)!);
    }),
  ];
  return () => {
    closing.abort();
    for (const stop of stops) stop();
    showMarks([]);
  };
}

export function showGridPicture(): void {
  const shown = computed(() => grid.value && source.value);
  effect(() => (shown.value ? untracked(mount) : undefined));
}
