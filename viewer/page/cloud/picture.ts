// Keeps the picture of a cloud up with the state. It is loaded with the first cloud.
import { computed } from "@preact/signals-core";
import type { ChosenFiles, CloudFacts, Highlight, Row, Shot } from "../../protocol.js";
import { showScaleBar } from "../overlays.js";
import { createCanvas } from "../stage.js";
import type { OpenCloud } from "../state/file.js";
import { isCurrent, result } from "../state/result.js";
import { revealed, select, selected, selectedPoint, selectedRow } from "../state/selection.js";
import { busyWith, keepUp } from "../state/work.js";
import { neighborhood, pointer } from "./captions.js";
import { webGlDrawing, workerDrawing } from "./drawing.js";
import { OrbitView, type Pose } from "./orbit-view.js";

/** The camera stays where it was when the same points open on another engine. */
let last: { source: ChosenFiles; reading: string; pose: Pose } | undefined;

/** A cluster's box as it is drawn, with room around its points. */
function boxOf(row: Row, { centre, radius, stretch }: CloudFacts): number[][] {
  return Object.entries({ min: -radius / 2, max: radius / 2 }).map(([end, room]) =>
    [..."xyz"].map((axis, i) => row[`box_${end}_${axis}`] * [1, 1, stretch][i] - centre[i] + room),
  );
}

async function pick(open: OpenCloud, shot: Shot, place: number[]): Promise<void> {
  const shown = result.value;
  const point = isCurrent.value
    ? await open.ask((session) => session.pointAt(shot, place))
    : undefined;
  const probe = point === undefined ? point : await open.ask((session) => session.probe(point));
  if (result.value === shown) select(probe?.label ?? 0, point);
}

export async function mountCloud(open: OpenCloud, signal: AbortSignal): Promise<void> {
  const { source, facts } = open;
  const positions = !facts.drawsInWorker && (await open.ask((session) => session.positions()));
  if (signal.aborted) return;
  const canvas = createCanvas();
  const drawing = positions
    ? webGlDrawing(canvas, open, positions, signal)
    : workerDrawing(canvas, open);
  const reading = JSON.stringify(facts.reading);
  const view = new OrbitView(
    canvas,
    facts.extent,
    {
      draw: (shot, scale) => (showScaleBar(scale, facts.unit ?? "units"), drawing.draw(shot)),
      pick: (shot, place) => void busyWith(() => pick(open, shot, place)),
      point: (at) => (pointer.value = at),
    },
    signal,
    last?.source === source && last.reading === reading ? last.pose : undefined,
  );
  last = { source, reading, pose: view.pose };

  const highlight = computed((): Highlight => {
    const row = selectedPoint.value === undefined ? selectedRow.value?.row : undefined;
    const { point, earlier } = neighborhood.value ?? {};
    const pair = earlier && [earlier.point, point!];
    return { around: neighborhood.value, box: row && boxOf(row, facts), pair };
  });
  revealed.value = pointer.value = undefined;
  const stops = [
    keepUp(
      () => highlight.value,
      async (marks) => void (await drawing.highlight(marks), await view.draw()),
    ),
    keepUp(
      () => ({ shown: result.value, label: selected.value }),
      async ({ shown, label }) => {
        await drawing.paint(!shown, label);
        await view.draw();
      },
    ),
    revealed.subscribe((row) => row && view.reveal(boxOf(row, facts))),
  ];
  signal.addEventListener("abort", () => stops.forEach((stop) => stop()));
}
