// How a file is read: its channel, time point and series, and what it leaves open.
import { GRID_READING } from "#internal/pipeline/steps/read.js";
import { batch, computed, effect, signal } from "@preact/signals-core";
import { isPicture, READING_CONTROLS } from "../../job/controls.js";
import type { ChosenFiles, Reading } from "../../protocol.js";
import { byId, fieldsOf, offer, setText } from "../dom.js";
import { file, grid, open, readingOf, unread } from "../state/file.js";
import { InputError, typedValue } from "../state/typed.js";
import { mishap } from "../state/work.js";
import { fieldFor } from "./field.js";

interface Subject {
  source: ChosenFiles;
  reading: Reading;
  /** Unknown for a file that could not be read. */
  kind?: string;
  format?: string;
  /** The names of its columns. */
  header?: readonly string[];
}

/** The panel is open for the file on show. */
const isUnfolded = signal(false);

/** A refusal that another reading may mend brings the panel up for its own file. */
const subject = computed((): Subject | undefined => {
  if (isUnfolded.value && file.value) {
    const { source, facts } = file.value;
    return { ...facts, source };
  }
  const { refusal } = unread.value ?? {};
  if (!refusal?.isAboutReading) return undefined;
  return { ...unread.value!, header: refusal.choices, kind: refusal.choices && "cloud" };
});

/** An NPY file that was taken for a cloud is a grid once it has axes. */
function suits(name: string, { kind, format, header }: Subject): boolean {
  if (name === "axes" && format === "npy") return true;
  const isForGrids = name in GRID_READING || name === "spacing";
  return (!kind || isForGrids === (kind === "grid")) && !(name === "columns" && header);
}

function fill(subject: Subject): void {
  const { source, reading, header } = subject;
  const fields = fieldsOf("reading");
  setText("reading-name", source.path);
  byId("coordinates").hidden = !header;
  [..."xyz"].forEach((axis, at) => {
    const none = axis === "z" && reading.coordinates ? "None" : "As found";
    offer(fields[axis], [["", none], ...(header ?? []).map((name) => [name, name])]);
    fields[axis].value = reading.coordinates?.[at] ?? "";
  });
  for (const name of Object.keys(READING_CONTROLS)) {
    fields[name].parentElement!.hidden = !suits(name, subject);
    fields[name].value = [reading[name as keyof Reading] ?? ""]
      .flat()
      .join(name === "spacing" ? " × " : ",");
  }
}

function typedReading({ channel, frame, axes }: Reading): Reading {
  const fields = fieldsOf("reading");
  const [x, y, z] = [..."xyz"].map((axis) => fields[axis].value);
  if ((x || y || z) && !(x && y)) throw new InputError("coordinates", "need both x and y");
  const typed: Reading = Object.fromEntries(
    Object.entries(READING_CONTROLS).map(([name, flag]) => [
      name,
      typedValue(name, flag, fields[name].value),
    ]),
  );
  const coordinates = x ? [x, y, z].filter(Boolean) : undefined;
  return { ...(typed.axes === axes && { channel, frame }), ...typed, coordinates };
}

function readAgain(): void {
  const { source, reading } = subject.value!;
  try {
    const asked = typedReading(reading);
    batch(() => {
      isUnfolded.value = false;
      void open(source, asked);
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    mishap.value = error;
  }
}

const COLOURS = ["red", "green", "blue", "alpha"];

function showPlanes(): void {
  const counts = { channel: "channels", frame: "frames", series: "series" } as const;
  for (const [name, counted] of Object.entries(counts)) {
    const menu = byId<HTMLSelectElement>(name);
    effect(() => {
      const open = file.value;
      const count = grid.value?.facts[counted] ?? 1;
      menu.parentElement!.hidden = count === 1;
      if (!open) return;
      const isColour = name === "channel" && count > 2 && isPicture(open.facts.format);
      const titleOf = (at: number): string => (isColour ? `${at}: ${COLOURS[at]}` : String(at));
      const numbers = Array.from({ length: count }, (_, at) => [String(at), titleOf(at)]);
      const mayBeMixed = name === "channel" && (count === 3 || count === 4);
      offer(menu, mayBeMixed ? [...numbers, ["gray", "gray"]] : numbers);
      menu.value = String(readingOf(open)[name as keyof typeof counts] ?? 0);
    });
    menu.onchange = () =>
      open(file.value!.source, {
        ...readingOf(file.value!),
        [name]: menu.value === "gray" ? menu.value : Number(menu.value),
      });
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
  showPlanes();
}
