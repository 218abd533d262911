// What the controls hold, and the settings that this means.
import { toJson } from "#internal/pipeline/option-text.js";
import type { Flags } from "#internal/pipeline/step.js";
import type { Given } from "#internal/presets/flags.js";
import { computed } from "@preact/signals-core";
import { CLOUD_FLAGS, CONTROLS, GRID_FLAGS, type Group } from "../../job/controls.js";
import type { CloudFacts, GridFacts, Settings } from "../../protocol.js";
import { choiceWithin } from "./choice.js";
import { file, grid, source } from "./file.js";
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

/** The foreground is chosen for the first channel or time point that is seen, and then stays. */
const firstTexts = computed((): Texts => {
  if (!source.value || !kind.value) return {};
  const { facts } = file.peek()!;
  const foreground = facts.kind === "grid" && facts.isFlat ? "values" : "above";
  return { foreground, ...(source.value.isSample && SAMPLE_TEXTS[source.value.path]) };
});

/** What the user has set, which stays as long as the file does. */
export const typed = choiceWithin<Texts>(
  () => firstTexts.value,
  () => firstTexts.value,
);

export function type(changes: Partial<Texts>): void {
  const all = Object.entries({ ...typed.value, ...changes });
  typed.choose(Object.fromEntries(all.filter(([, text]) => text !== undefined)) as Texts);
}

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

/** A choice that this reading of the file does not offer gives way to the default. */
function gridTexts({ shape }: GridFacts, own: Texts): Texts {
  const isOffered = CONNECTIVITIES[shape.length].some(([text]) => text === own.connectivity);
  const view = own.foreground === "labels" && own.view === "voronoi" ? undefined : own.view;
  return {
    threshold: "otsu",
    ...own,
    connectivity: isOffered ? own.connectivity : "",
    view: view ?? "labels",
  };
}

/** The commands have no defaults for these lengths, so the page suggests some. */
function cloudTexts({ radius, attributes }: CloudFacts, own: Texts): Texts {
  const attribute = attributes.includes(own.attribute) ? own.attribute : attributes[0];
  const view = own.view === "attribute" && attribute === undefined ? undefined : own.view;
  const rounded = (length: number): string => String(Number(length.toPrecision(3)));
  const suggested = {
    radius: rounded(radius),
    aboveGround: "0.5",
    removePlane: rounded(radius / 2),
  };
  return { ...suggested, ...own, attribute, view: view ?? "cluster" };
}

export const texts = computed((): Texts => {
  const facts = file.value?.facts;
  if (!facts) return {};
  return facts.kind === "grid" ? gridTexts(facts, typed.value) : cloudTexts(facts, typed.value);
});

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

/** As JSON, so that equal settings are the same. The flags are in the order of the command's help. */
const parsed = computed((): string | InputError | undefined => {
  if (!kind.value) return undefined;
  const [{ command, implied = {} }, { view, attribute }] = [mode.value, texts.value];
  const valueOf = (name: string): unknown =>
    name in offered.value
      ? typedValue(name, offered.value[name], texts.value[name])
      : implied[name];
  try {
    const names = Object.keys(grid.value ? GRID_FLAGS : CLOUD_FLAGS);
    const flags = Object.fromEntries(names.map((name) => [name, valueOf(name)]));
    return toJson({
      command,
      flags,
      view,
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
