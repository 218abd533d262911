// Sets the controls from a pipeline file, if they can describe its work.
import { toJson } from "#internal/pipeline/option-text.js";
import { type CheckedStep, type Flags, picked } from "#internal/pipeline/step.js";
import type { Given } from "#internal/presets/flags.js";
import { batch } from "@preact/signals-core";
import {
  CHANGE_CONTROLS,
  CONTROLS,
  DEVIATION_CONTROLS,
  TRACK_CONTROLS,
} from "../../job/controls.js";
import { pipelineOf } from "../../job/commands.js";
import { jobOf, trackingJob } from "../../job/job.js";
import { flagsOf, lacking, stepsIn } from "../../job/loading.js";
import { CLOUD_VIEWS, GRID_VIEWS } from "../../job/views.js";
import type { Reading } from "../../protocol.js";
import { mayDiscardEdits } from "./edits.js";
import { file, grid, open } from "./file.js";
import { second } from "./second.js";
import { settings, setTyped, type Texts, texts, typed } from "./settings.js";
import { textFor } from "./typed.js";

const COMPARING = ["change", "compareClouds"];

function textsFor(steps: readonly CheckedStep[], flags: Given): Texts {
  const has = (...names: string[]): boolean => steps.some(({ name }) => names.includes(name));
  const controls = [
    ...Object.values<Flags>(CONTROLS),
    TRACK_CONTROLS,
    CHANGE_CONTROLS,
    DEVIATION_CONTROLS,
  ].flatMap((group) => Object.entries(group));
  const given = controls
    .map(([name, flag]) => [name, textFor(flag, flags[name])])
    .filter(([, text]) => text);
  const sides = flags.invert ? "below" : "above";
  const masks = has("label", "split") ? "values" : "labels";
  const removal = has("aboveGround") ? "ground" : has("fitPlane") ? "plane" : "";
  const mode: Texts = grid.peek()
    ? { foreground: flags.threshold === undefined ? masks : sides }
    : { removal, ...(has(...COMPARING) && { alignment: (flags.alignment as string) ?? "" }) };
  return { ...(Object.fromEntries(given) as Texts), ...mode };
}

/** The first of the steps that the controls, as they are now, do not make. */
function stepLeftOut(steps: readonly CheckedStep[], flags: Given): CheckedStep | undefined {
  const [now, { facts }] = [settings.peek(), file.peek()!];
  if (!now) return steps.at(-1);
  const isTracked = facts.kind === "grid" && steps.some(({ name }) => name === "track");
  const job = isTracked
    ? trackingJob(now, facts, picked(TRACK_CONTROLS, flags))
    : jobOf(now, facts);
  return lacking(steps, stepsIn(pipelineOf(job)));
}

export async function loadPipeline(chosen: File): Promise<void> {
  const text = await chosen.text();
  const shown = file.peek();
  if (!shown) throw new Error(`open a file first, and then load the settings of ${chosen.name}`);
  let steps: CheckedStep[];
  try {
    steps = stepsIn(text);
  } catch (error) {
    const reason = error instanceof SyntaxError ? "it is not JSON" : (error as Error).message;
    throw new Error(`${chosen.name} is no pipeline that can be run: ${reason}`, { cause: error });
  }
  const [flags, before, { facts }] = [flagsOf(steps), typed.peek(), shown];
  const { kind, ...asked } = steps[0].options;
  if ((kind ?? steps[0].kind) === (facts.kind === "grid" ? "cloud" : "grid")) {
    const wanted = facts.kind === "grid" ? "a cloud" : "an image or a volume";
    throw new Error(`${chosen.name} is for ${wanted}: open one first`);
  }
  const other = steps.slice(1).find(({ name }) => name === "read")?.options.path;
  if (steps.some(({ name }) => COMPARING.includes(name)) && other !== second.peek()?.path)
    throw new Error(
      `${chosen.name} compares with ${String(other)}: choose that under “Compare” first`,
    );
  const loaded = textsFor(steps, flags);
  const views = [
    texts.peek().view,
    ...Object.keys(facts.kind === "grid" ? GRID_VIEWS : CLOUD_VIEWS),
  ];
  // The controls are tried out and put back within one batch, so that nothing runs meanwhile.
  const missed = batch(() => {
    const found = views.map((view) => (setTyped({ ...loaded, view }), stepLeftOut(steps, flags)));
    setTyped(before);
    return found;
  });
  const unknown = Object.keys(asked).find((name) => !(name in facts.reading));
  if (missed.every(Boolean) || unknown) {
    const { number, name } = unknown
      ? steps[0]
      : missed.toSorted((a, b) => b!.number - a!.number)[0]!;
    throw new Error(
      `the page has no controls for step ${number} (${name}) of ${chosen.name}: give that file to vicinal run`,
    );
  }
  if (!mayDiscardEdits()) return;
  setTyped({ ...loaded, view: views[missed.indexOf(undefined)] });
  const frame = asked.frame === "all" ? facts.reading.frame : asked.frame;
  const reading = { ...facts.reading, ...asked, frame: frame ?? facts.reading.frame } as Reading;
  if (toJson(reading) !== toJson(facts.reading)) await open(shown.source, reading);
}
