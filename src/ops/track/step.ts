// The steps of pipelines.
import { allocate, dtypeOf } from "../../core/dtype.js";
import { invalid } from "../../core/errors.js";
import { type Grid, showShape } from "../../core/grid.js";
import { rowFinder } from "../../core/sorted.js";
import { isHandle } from "../../pipeline/environment.js";
import { captionOf } from "../../pipeline/grid-options.js";
import { previewLabels } from "../../pipeline/previews.js";
import { defineStep, type StepRun } from "../../pipeline/step.js";
import { counted } from "../../pipeline/text.js";
import { derived, FOREGROUNDS, type Pixels } from "../../pipeline/values.js";
import { TRACK_OPTIONS } from "./plan.js";
import type { LinkedFrame, Tracker } from "./tracker.js";
import type { Trails } from "./trails.js";

/** What a frame leaves for the next. Its pixels are on the host, since the next may run on another engine. */
interface State {
  readonly labels: Grid;
  readonly linked: LinkedFrame;
  readonly tracker: Tracker;
  readonly trails: Trails;
}

/** Track numbers need 32 bits whatever type the labels have, and `relabel` keeps the type. */
async function paintTracks(
  pixels: Pixels,
  { labels, linked: { label, track } }: State,
  { engine }: StepRun,
): Promise<Pixels> {
  if ((isHandle(pixels) ? pixels.dtype : dtypeOf(pixels.data)) === "uint32")
    return engine.relabel(pixels, {
      map: Array.from(track, (own, row) => [label[row], own] as const),
    });
  const [{ data, shape, spacing }, rowOf] = [labels, rowFinder(label)];
  const tracks = allocate("uint32", data.length);
  for (let at = 0; at < data.length; at++) {
    if (data[at]) tracks[at] = data[at] === data[at - 1] ? tracks[at - 1] : track[rowOf(data[at])];
  }
  return { data: tracks, shape, spacing };
}

export const track = defineStep({
  summary: "Follows the labels from frame to frame, and gives each the number of its track",
  options: TRACK_OPTIONS,
  takes: FOREGROUNDS,
  gives: "labels",
  cost: "label",
  foldsFrames: true,
  async run(grid, { maxDistance = 0 }, run) {
    const [{ engine, call }, { frame, states }] = [run, run.series!];
    const earlier = states.get(frame - 1) as State | undefined;
    if (frame > 0 && !earlier)
      throw invalid(
        `frame ${Math.max(-1, ...states.keys()) + 1} has failed, so the tracks end before it`,
      );
    states.delete(frame - 2);
    const [shape, before] = [grid.pixels, earlier?.labels ?? grid.pixels].map((one) =>
      showShape(one.shape),
    );
    if (shape !== before)
      throw invalid(
        `frame ${frame} is ${shape}, but frame ${frame - 1} is ${before}: give all frames the same shape`,
      );
    const { tracker, trails } = earlier ?? {
      tracker: new (await import("./tracker.js")).Tracker(grid.pixels, maxDistance),
      trails: new (await import("./trails.js")).Trails(),
    };
    const linked = tracker.link(
      await engine.measure(grid.pixels, call),
      earlier && {
        linked: earlier.linked,
        overlaps: await engine.overlaps(grid.pixels, earlier.labels),
      },
    );
    const state = { labels: await run.toHost(grid), linked, tracker, trails };
    states.set(frame, state);
    const [count, tracks] = [linked.track.length, linked.trackCount];
    run.report({
      facts: { count, tracks },
      summary: `${counted(count, "object")} in ${captionOf(grid, run)}; ${counted(tracks, "track")} so far`,
    });
    return derived(grid, await paintTracks(grid.pixels, state, run), {
      tracked: { linked, tracker },
      draw: (onHost) => trails.draw(previewLabels(onHost), onHost, linked, earlier?.linked),
    });
  },
});

export const lineage = defineStep({
  summary:
    "Lists each track's first frame, last frame and parent, as the Cell Tracking Challenge does",
  options: {},
  takes: ["labels"],
  gives: "lineage",
  run({ tracked }) {
    if (!tracked) throw invalid("these labels are no tracks: take the result of the step track");
    return { kind: "lineage", tracks: () => tracked.tracker.tracks() };
  },
});
