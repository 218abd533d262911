// The panel for what a file leaves open about how it is to be read.
import { formatOf } from "#internal/io/formats.js";
import { GRID_GEOMETRY, GRID_READING } from "#internal/pipeline/steps/read.js";
import { batch, computed, effect, signal } from "@preact/signals-core";
import { READING_CONTROLS } from "../../job/controls.js";
import type { ChosenFiles, Reading } from "../../protocol.js";
import { byId, fieldsOf, offer, setText } from "../dom.js";
import { mayDiscardEdits } from "../state/edits.js";
import { file, open, unread } from "../state/file.js";
import { InputError, textFor, typedValue } from "../state/typed.js";
import { mishap } from "../state/work.js";
import { fieldFor } from "./field.js";

interface Subject {
  source: ChosenFiles;
  reading: Reading;
  /** Unknown for a file that could not be read. */
  kind?: string;
  format?: string;
  /** The names of its columns, and those that were taken for x, y and z. */
  header?: readonly string[];
  coordinates?: readonly string[];
  /** Describes each series, where the file will not open without a choice. */
  seriesList?: readonly string[];
}

/** The panel is open for the file on show. */
const isUnfolded = signal(false);

/** What a file that could not be read may hold, as far as its name tells. */
function kindOf({ files }: ChosenFiles): string | undefined {
  const reads = files.length > 1 ? ["grid"] : formatOf(files[0].name)?.reads;
  return reads?.length === 1 ? reads[0] : undefined;
}

/** A refusal that another reading may mend brings the panel up for its own file. */
const subject = computed((): Subject | undefined => {
  if (isUnfolded.value && file.value) {
    const { source, facts } = file.value;
    return { ...facts, source };
  }
  if (!unread.value?.refusal.isAboutReading) return undefined;
  const { source, reading, refusal } = unread.value;
  const { choices, control } = refusal;
  if (control === "series") return { source, reading, kind: "grid", seriesList: choices };
  const kind = choices ? "cloud" : control === "format" ? undefined : kindOf(source);
  return { source, reading, kind, header: choices, coordinates: reading.coordinates };
});

/** An NPY file that was taken for a cloud is a grid once it has axes. */
function suits(name: string, { kind, format, header, reading, seriesList }: Subject): boolean {
  if (seriesList) return false;
  if (name === "format") return !kind || reading.format !== undefined;
  if (name === "axes" && format === "npy") return true;
  const isForGrids = name in GRID_READING || name in GRID_GEOMETRY;
  return (!kind || isForGrids === (kind === "grid")) && !(name === "columns" && header);
}

function fill(subject: Subject): void {
  const { source, reading, header, coordinates, seriesList } = subject;
  const fields = fieldsOf("reading");
  setText("reading-name", source.path);
  byId("coordinates").hidden = !header;
  [..."xyz"].forEach((axis, at) => {
    const none = ["", axis === "z" ? "None" : "Choose"];
    offer(fields[axis], [none, ...(header ?? []).map((name) => [name, name])]);
    fields[axis].value = coordinates?.[at] ?? "";
  });
  fields.series.parentElement!.hidden = !seriesList;
  offer(
    fields.series,
    (seriesList ?? []).map((title, at) => [String(at), title]),
  );
  for (const [name, flag] of Object.entries(READING_CONTROLS)) {
    fields[name].parentElement!.hidden = !suits(name, subject);
    fields[name].value = textFor(flag, reading[name as keyof Reading]);
  }
}

function typedCoordinates({ header, coordinates, reading }: Subject): Reading["coordinates"] {
  const fields = fieldsOf("reading");
  const [x, y, z] = [..."xyz"].map((axis) => fields[axis].value);
  const chosen = [x, y, z].filter(Boolean);
  if (!header) return undefined;
  if (!x || !y) throw new InputError("coordinates", "need a column for x and one for y");
  if (new Set(chosen).size < chosen.length)
    throw new InputError("coordinates", "must be different columns");
  return String(chosen) === String(coordinates) ? reading.coordinates : chosen;
}

function typedReading(subject: Subject): Reading {
  const { channel, frame, axes, series, level } = subject.reading;
  const fields = fieldsOf("reading");
  const typed: Reading = Object.fromEntries(
    Object.entries(READING_CONTROLS).map(([name, flag]) => [
      name,
      typedValue(name, flag, fields[name].value),
    ]),
  );
  return {
    ...(typed.axes === axes && { channel, frame }),
    ...typed,
    level,
    series: subject.seriesList ? Number(fields.series.value) : series,
    coordinates: typedCoordinates(subject),
  };
}

function readAgain(): void {
  try {
    const [{ source }, asked] = [subject.value!, typedReading(subject.value!)];
    if (!mayDiscardEdits()) return;
    batch(() => {
      isUnfolded.value = false;
      void open(source, asked);
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    mishap.value = error;
  }
}

export function showReading(): void {
  byId("coordinates").before(
    ...Object.entries(READING_CONTROLS).map(([name, flag]) => fieldFor(name, flag)),
  );
  effect(() => {
    byId("reading").hidden = !subject.value;
    byId("unfold").ariaExpanded = String(isUnfolded.value);
    if (subject.value) fill(subject.value);
  });
  for (const change of [file, unread]) change.subscribe(() => (isUnfolded.value = false));
  byId("unfold").onclick = () => (isUnfolded.value = !isUnfolded.value);
  byId("reading").onsubmit = readAgain;
}
