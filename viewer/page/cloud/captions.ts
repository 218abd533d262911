// The words over a cloud's picture: about the selection, the pointer's point and the colours.
import { counted } from "#internal/pipeline/text.js";
import { effect, signal } from "@preact/signals-core";
import type { CloudFacts, Shot } from "../../protocol.js";
import { CLOUD_VIEWS } from "../../job/views.js";
import { setText } from "../dom.js";
import { showLegend, showPointed } from "../overlays.js";
import { cloud } from "../state/file.js";
import { result } from "../state/result.js";
import { selectedPoint, selectedRow } from "../state/selection.js";
import { answerTo } from "../state/work.js";
import { showPosition, showValue } from "../words.js";

const HINT = "Drag to orbit, scroll to zoom, click a point";

export const pointer = signal<{ shot: Shot; place: number[] }>();

/** The selected point, with its neighbours within the radius. */
export const neighborhood = answerTo(
  () => {
    const [open, point, shown] = [cloud.value, selectedPoint.value, result.value];
    if (!open || !shown || point === undefined) return undefined;
    return { open, point, radius: Number(shown.settings.flags.radius) };
  },
  ({ open, point, radius }) =>
    open.ask(async (session) => ({
      ...(await session.probe(point)),
      indices: await session.around(point, radius),
      radius,
    })),
);

function placeOf(position: number[], { radius }: CloudFacts): string {
  return position.map((at) => showPosition(at, radius)).join(", ");
}

function describeSelection(facts: CloudFacts): string {
  const row = selectedRow.value?.row;
  if (!neighborhood.value)
    return row ? `Cluster ${row.label} has ${counted(row.size, "point")}` : HINT;
  const { point, position, label, indices, radius } = neighborhood.value;
  const found = `${counted(indices.length - 1, "neighbour")} within ${radius}`;
  const owner = label ? `cluster ${label}` : "no cluster";
  return `Point ${point} at ${placeOf(position, facts)}, in ${owner}: ${found}`;
}

export function showCloudCaptions(): void {
  const pointed = answerTo(
    () => cloud.value && pointer.value && { open: cloud.value, of: result.value, ...pointer.value },
    async ({ open, of, shot, place }) => {
      const probe = await open.ask(async (session) => {
        const point = await session.pointAt(shot, place);
        return point === undefined ? point : session.probe(point);
      });
      if (!probe || !of) return [probe && placeOf(probe.position, open.facts)];
      const { view, attribute = CLOUD_VIEWS[view].title.toLowerCase() } = of.settings;
      const { position, label, value } = probe;
      return [
        placeOf(position, open.facts),
        label ? `cluster ${label}` : "no cluster",
        value !== undefined && `${attribute} ${showValue(value)}`,
      ];
    },
    ({ open }) => open,
  );
  effect(() => {
    if (!cloud.value) return;
    showLegend(result.value?.run.scale?.map(showValue));
    setText("caption", describeSelection(cloud.value.facts));
    showPointed(pointed.value ?? []);
  });
}
