// Keeps the picture of a grid up with the state.
import { computed, effect, untracked } from "@preact/signals-core";
import type { Look, Row } from "../../protocol.js";
import { unitOf } from "../nouns.js";
import { showMarks, showScaleBar } from "../overlays.js";
import { moves } from "../state/all.js";
import { grid, source } from "../state/file.js";
import { isCurrent, result } from "../state/result.js";
import { choose, pending, revealed, select, selected, selectedRow } from "../state/selection.js";
import { isSolid } from "../state/settings.js";
import { busyWith, keepUp } from "../state/work.js";
import { neighbors, pointedCell } from "./captions.js";
import { cutAt } from "./correcting.js";
import { contrast } from "./levels.js";
import { AXES, cornersIn, flipped, planeOf } from "./plane.js";
import { SliceView, type Stroke } from "./slice-view.js";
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

const sliceName = computed(() => String([plane.value?.axes, plane.value?.origin]));

async function pick(cell: number | undefined, place: number[]): Promise<void> {
  const shown = result.value;
  if (pending.value?.kind === "cut")
    return cutAt(flipped(plane.value!, place), plane.value!.axes, sliceName.value);
  if (cell === undefined || !isCurrent.value) return select(0);
  const probe = await grid.value!.ask((session) => session.probe(cell, false));
  if (probe && result.value === shown) choose(probe.label);
}

/** The tracks, which are faint after the time point on show, and a cut that has been begun. */
const strokes = computed((): Stroke[] => {
  const [shown, cut] = [plane.value, pending.value];
  if (!shown) return [];
  const now = Number(grid.value!.facts.reading.frame);
  const onScreen = (place: number[]): number[] =>
    flipped(
      shown,
      shown.axes.map((axis) => place[axis] + 0.5),
    );
  const tracks = (moves.value ?? []).map(({ frame, from, to }) => ({
    from: onScreen(from),
    to: onScreen(to),
    isFaint: frame > now,
  }));
  const start = cut?.kind === "cut" && cut.slice === sliceName.value && cut.start;
  return start ? [...tracks, { from: flipped(shown, start) }] : tracks;
});

async function reveal(view: SliceView, row: Row): Promise<void> {
  const centroid = placeIn(row, "centroid");
  const places = await grid.value!.ask((session) => session.placeOf(row.label, centroid));
  if (!places || revealed.value !== row) return;
  slices.choose({ ...slices.value, places });
  view.reveal(boxOf(row)!);
}

/** One view serves a file on any engine and in any reading, so that its pan and zoom stay. */
function mount(): () => void {
  const closing = new AbortController();
  const view = new SliceView(
    plane.value!,
    {
      paint: async (patch) => grid.value?.ask((session) => session.paint(patch, look.value)),
      pick: (cell, place) => void busyWith(() => pick(cell, place)),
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
    strokes.subscribe((lines) => view.setStrokes(lines)),
    revealed.subscribe((row) => row && grid.value && void busyWith(() => reveal(view, row))),
  ];
  return () => {
    closing.abort();
    for (const stop of stops) stop();
    showMarks([]);
  };
}

/** three.js is large, so it waits for the first view in 3D. */
function mountInSpace(): () => void {
  const closing = new AbortController();
  void busyWith(async () => {
    const { mountSolid } = await import("./solid-picture.js");
    if (!closing.signal.aborted) mountSolid(closing.signal);
  });
  return () => closing.abort();
}

export function showGridPicture(): void {
  const shown = computed(() => grid.value && source.value);
  const layout = computed(
    () => isSolid.value && JSON.stringify([grid.value?.facts.shape, grid.value?.facts.spacing]),
  );
  effect(() => (shown.value ? untracked(layout.value ? mountInSpace : mount) : undefined));
}
