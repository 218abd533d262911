// The words over a cloud's picture: about the selection, the pointer's point and the colours.
import { counted } from "#internal/pipeline/text.js";
import { effect, signal } from "@preact/signals-core";
import type { CloudFacts, Shot } from "../../protocol.js";
import { CLOUD_VIEWS } from "../../job/views.js";
import { unitOf } from "../nouns.js";
import { showCaption, showLegend, showPointed } from "../overlays.js";
import { cloud } from "../state/file.js";
import { result } from "../state/result.js";
import { earlierPoint, selectedPoint, selectedRow } from "../state/selection.js";
import { answerTo } from "../state/work.js";
import { showNumber, showPosition, showValue } from "../words.js";

const HINT = "Drag to orbit, scroll to zoom, click a point, and another for their distance";

export const pointer = signal<{ shot: Shot; place: number[] }>();

/** The selected point, with its neighbours within the radius. */
export const neighborhood = answerTo(
  () => {
    const [open, point, shown] = [cloud.value, selectedPoint.value, result.value];
    if (!open || !shown || point === undefined) return undefined;
    return { open, point, before: earlierPoint.value, radius: Number(shown.settings.flags.radius) };
  },
  ({ open, point, before, radius }) =>
    open.ask(async (session) => ({
      ...(await session.probe(point)),
      indices: await session.around(point, radius),
      earlier: before === undefined ? before : await session.probe(before),
      radius,
    })),
);

function placeOf(position: number[], { radius }: CloudFacts): string {
  return position.map((at) => showPosition(at, radius)).join(", ");
}

function describeSelection(facts: CloudFacts): string | undefined {
  const row = selectedRow.value?.row;
  if (!neighborhood.value) return row && `Cluster ${row.label} has ${counted(row.size, "point")}`;
  const { point, position, label, indices, radius, earlier } = neighborhood.value;
  const found = `${counted(indices.length - 1, "neighbour")} within ${radius}`;
  const owner = label ? `cluster ${label}` : "no cluster";
  const about = `Point ${point} at ${placeOf(position, facts)}, in ${owner}: ${found}`;
  if (!earlier) return about;
  const [x, y, z] = position.map((at, axis) => at - earlier.position[axis]);
  const [apart, level] = [z * facts.stretch, 0].map((up) => showNumber(Math.hypot(x, y, up)));
  return `${about}. It lies ${apart} ${unitOf(facts)} from point ${earlier.point}, or ${level} on the map`;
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
    const [{ facts }, { run, settings } = {}] = [cloud.value, result.value];
    const units: Record<string, string | undefined> = {
      height: facts.verticalUnit,
      ground: facts.verticalUnit,
      // A change along a normal mixes the units of a cloud whose z has its own.
      comparison: facts.stretch === 1 ? facts.unit : undefined,
    };
    const show = settings?.comparison ? showNumber : showValue;
    const [low, high] = run?.scale?.map(show) ?? [];
    showLegend(low ? [low, `${high} ${units[settings!.view] ?? ""}`.trim()] : undefined, run);
    showCaption(describeSelection(cloud.value.facts), HINT);
    showPointed(pointed.value ?? []);
  });
}
