// What the controls hold, and the settings that this means.
import { toJson } from "#internal/pipeline/option-text.js";
import type { Flags } from "#internal/pipeline/step.js";
import type { Given } from "#internal/presets/flags.js";
import { batch, computed, signal } from "@preact/signals-core";
import { CHANGE_CONTROLS, CLOUD_FLAGS, CONTROLS, DEVIATION_CONTROLS } from "../../job/controls.js";
import { GRID_FLAGS, type Group } from "../../job/controls.js";
import { CLOUD_VIEWS, GRID_VIEWS } from "../../job/views.js";
import type { CloudFacts, GridFacts, Settings } from "../../protocol.js";
import { choiceWithin } from "./choice.js";
import { edits, mayDiscardEdits } from "./edits.js";
import { fileSet, subject } from "./file-set.js";
import { cloud, file, grid, source } from "./file.js";
import { second } from "./second.js";
import { recalled, remember } from "./storage.js";
import { InputError, typedValue } from "./typed.js";

/** The text of each control, by its name. A box that is ticked has "on". */
export type Texts = Record<string, string>;

/** What each sample is there to show. */
const SAMPLE_TEXTS: Record<string, Texts> = {
  "cells.png": { smooth: "1", split: "on", minSize: "20" },
  "pores.tif": { split: "on" },
  "orchard.ply": { removal: "ground", radius: "0.5", minPoints: "8" },
};

const kind = computed(() => file.value?.facts.kind);

/** As the browser has kept them: the texts for grids, and those for clouds. */
const kept = signal(recalled<Record<string, Texts>>("settings") ?? {});

/** A sample starts from its own texts, and leaves the user's alone. */
const sampleTexts = choiceWithin<Texts | undefined>(
  () => source.value,
  () => (source.value?.isSample ? (SAMPLE_TEXTS[source.value.path] ?? {}) : undefined),
);

/** What the user has set. It stays for the next file of this kind, and over a reload. */
export const typed = computed((): Texts => sampleTexts.value ?? kept.value[kind.value!] ?? {});

/** Sets all texts, whatever that means for the corrections by hand. */
export function setTyped(texts: Texts): void {
  if (sampleTexts.value) return sampleTexts.choose(texts);
  kept.value = { ...kept.peek(), [kind.peek()!]: texts };
  remember("settings", kept.peek());
}

/** These leave each object its number. */
const KEEPING_LABELS = ["view", "shapes", "attribute", "maxDistance", "maxDistanceUnit"];

export function type(changes: Partial<Texts>): void {
  const keepsLabels = Object.keys(changes).every((name) => KEEPING_LABELS.includes(name));
  batch(() => {
    // After a refusal the texts are set all the same, so that the control shows its old one again.
    const all = Object.entries({
      ...typed.value,
      ...((keepsLabels || mayDiscardEdits()) && changes),
    });
    setTyped(Object.fromEntries(all.filter(([, text]) => text !== undefined)) as Texts);
  });
}

/** The files of a set share the guesses that were made from one of them, so that one job runs on all. */
const guessScope = computed(() =>
  fileSet.value ? JSON.stringify(file.value?.facts.reading) : file.value,
);
const guessedFrom = computed(() => (void [guessScope.value, fileSet.value], file.peek()?.facts));

/** A choice that was made for masks would give a photograph an object for nearly every pixel. */
subject.subscribe(() => {
  const isForMasks = ["values", "labels"].includes(typed.peek().foreground);
  if (isForMasks && grid.peek()?.facts.isPhotograph) type({ foreground: undefined });
});

/** The menu of connectivities for images and for volumes. Its first entry leaves the flag out. */
export const CONNECTIVITIES: Record<number, string[][]> = {
  2: [
    ["", "8: edges, corners"],
    ["4", "4: edges only"],
  ],
  3: [
    ["", "26: all touching"],
    ["18", "18: faces, edges"],
    ["6", "6: faces only"],
  ],
};

export const offeredViews = computed((): string[] => {
  const isOffered: Record<string, unknown> = {
    voronoi: typed.value.foreground !== "labels",
    surfaces: grid.value?.facts.shape.length === 3,
    attribute: cloud.value?.facts.attributes.length,
    comparison: second.value,
  };
  return Object.keys(grid.value ? GRID_VIEWS : CLOUD_VIEWS).filter(
    (view) => !(view in isOffered) || isOffered[view],
  );
});

/** A choice that this reading of the file does not offer gives way to the default. */
function gridTexts({ shape }: GridFacts, { isFlat }: GridFacts, own: Texts): Texts {
  const isOffered = CONNECTIVITIES[shape.length].some(([text]) => text === own.connectivity);
  return {
    foreground: isFlat ? "values" : "above",
    threshold: "otsu",
    ...own,
    connectivity: isOffered ? own.connectivity : "",
    view: offeredViews.value.includes(own.view) ? own.view : "labels",
  };
}

/** The commands have no defaults for these lengths, so the page suggests some. */
function cloudTexts({ attributes }: CloudFacts, { radius }: CloudFacts, own: Texts): Texts {
  const attribute = attributes.includes(own.attribute) ? own.attribute : attributes[0];
  const view = offeredViews.value.includes(own.view) ? own.view : "cluster";
  const rounded = (length: number): string => String(Number(length.toPrecision(3)));
  const suggested = {
    radius: rounded(radius),
    aboveGround: "0.5",
    removePlane: rounded(radius / 2),
    changeRadius: rounded(radius),
    alignment: "near",
  };
  return { ...suggested, ...own, attribute, view };
}

export const texts = computed((): Texts => {
  const facts = file.value?.facts;
  if (!facts) return {};
  const model = guessedFrom.value?.kind === facts.kind ? guessedFrom.value : facts;
  return facts.kind === "grid"
    ? gridTexts(facts, model as GridFacts, typed.value)
    : cloudTexts(facts, model as CloudFacts, typed.value);
});

export const isSolid = computed(
  () => grid.value?.facts.shape.length === 3 && !!GRID_VIEWS[texts.value.view].isSolid,
);

/** What the menus "Foreground" and "Take out" mean: a command, its controls, and flags that have none. */
const mode = computed((): { command: Settings["command"]; groups: Group[]; implied?: Given } => {
  const { foreground, removal, threshold } = texts.value;
  if (!grid.value)
    return {
      command: "cluster",
      groups: ["radius", "clusters", ...(removal ? [removal as Group] : [])],
    };
  if (foreground === "labels") return { command: "measure", groups: ["columns"] };
  const groups: Group[] = ["objects", "cleanUp", "drop", "columns"];
  if (foreground === "values") {
    // The command refuses a photograph unless it is told the background.
    return {
      command: "label",
      groups,
      implied: grid.value.facts.isPhotograph ? { background: 0 } : {},
    };
  }
  groups.push("threshold", "filters");
  if (threshold.trim().toLowerCase() === "local") groups.push("local");
  return { command: "label", groups, implied: foreground === "below" ? { invert: true } : {} };
});

/** The controls that apply: those of the mode whose flags go with the other flags. */
export const offered = computed((): Flags => {
  const { groups, implied = {} } = mode.value;
  const excluded = Object.keys(implied).flatMap((name) => GRID_FLAGS[name].conflicts ?? []);
  const isGiven = (name: string): boolean => name === "table" || !!texts.value[name]?.trim();
  const controls = groups.flatMap((group) => Object.entries<Flags[string]>(CONTROLS[group]));
  return Object.fromEntries(
    controls.filter(
      ([name, { needs }]) => !excluded.includes(name) && (needs?.some(isGiven) ?? true),
    ),
  );
});

/** A length's menu of units has the control's name and "Unit". */
export function valueIn(given: Texts, name: string, flag: Flags[string]): unknown {
  return typedValue(name, flag, given[name], given[`${name}Unit`]);
}

function comparison(): Settings["comparison"] {
  const { path, isMesh, opened } = second.value!;
  const controls = Object.entries<Flags[string]>(isMesh ? DEVIATION_CONTROLS : CHANGE_CONTROLS);
  const flags = controls.map(([name, flag]) => [name, valueIn(texts.value, name, flag)] as const);
  return {
    path,
    isMesh,
    opened,
    alignment: texts.value.alignment,
    flags: Object.fromEntries(flags),
  };
}

/** As JSON, so that equal settings are the same. The flags are in the order of the command's help. */
const parsed = computed((): string | InputError | undefined => {
  if (!kind.value) return undefined;
  const [{ command, implied = {} }, { view, attribute }] = [mode.value, texts.value];
  const valueOf = (name: string): unknown =>
    name in offered.value ? valueIn(texts.value, name, offered.value[name]) : implied[name];
  try {
    const names = Object.keys(grid.value ? GRID_FLAGS : CLOUD_FLAGS);
    const flags = Object.fromEntries(names.map((name) => [name, valueOf(name)]));
    return toJson({
      command,
      flags,
      view,
      comparison: view === "comparison" ? comparison() : undefined,
      edits: edits.value.length > 0 ? edits.value : undefined,
      attribute: view === "attribute" ? attribute : undefined,
    });
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
});

export const inputError = computed(() =>
  parsed.value instanceof InputError ? parsed.value : undefined,
);

export const settings = computed(() =>
  typeof parsed.value === "string" ? (JSON.parse(parsed.value) as Settings) : undefined,
);
