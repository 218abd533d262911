// The file on show and the one that is being opened. Each has a worker of its own.
import { batch, computed, signal } from "@preact/signals-core";
import { proxy, type Remote } from "comlink";
import type { ChosenFiles, CloudFacts, EngineChoice, GridFacts } from "../../protocol.js";
import type { Reading, Refusal } from "../../protocol.js";
import type { CloudSession } from "../../worker/cloud/session.js";
import type { GridSession } from "../../worker/grid/session.js";
import type { SampleName } from "../../worker/reading.js";
import type { Session } from "../../worker/session.js";
import { choiceWithin } from "./choice.js";
import { busyWith, mishap } from "./work.js";
import { startWorker } from "./worker.js";

export interface OpenFile<S = Session, Facts = GridFacts | CloudFacts> {
  source: ChosenFiles;
  facts: Facts;
  /** Resolves to `undefined` once the file is closed. */
  ask: <T>(call: (session: Remote<S>) => Promise<T>) => Promise<T | undefined>;
  close(): void;
}

export type OpenGrid = OpenFile<GridSession, GridFacts>;
export type OpenCloud = OpenFile<CloudSession, CloudFacts>;

/** A folder's files take a moment to list. */
export type Input = ChosenFiles | Promise<ChosenFiles | undefined> | SampleName;

const query = new URLSearchParams(location.search);

export const file = signal<OpenFile>();
/** The same while the file is read in another way, or on another engine. */
export const source = computed(() => file.value?.source);
export const grid = computed(() => ofKind("grid") as OpenGrid | undefined);
export const cloud = computed(() => ofKind("cloud") as OpenCloud | undefined);
/** What is on show stays there until this has been read. */
export const opening = signal<{ input: Input; reading: Reading; cancel(): void }>();
/** The last file that could not be read, while that is the mishap. */
export const unread = signal<{ source: ChosenFiles; reading: Reading; refusal: Refusal }>();
export const backend = signal<EngineChoice["backend"]>(
  query.get("backend") === "cpu" ? "cpu" : "gpu",
);

export function open(input: Input, reading: Reading = {}): Promise<void> {
  opening.peek()?.cancel();
  const { calls, until, stop } = startWorker();
  const asked = { input, reading, cancel: stop };
  batch(() => ([opening.value, mishap.value, unread.value] = [asked, undefined, undefined]));
  const threads = Number(query.get("threads")) || undefined;
  return busyWith(async () => {
    let files: ChosenFiles | undefined;
    try {
      files = await until(() => (typeof input === "string" ? calls.makeSample(input) : input));
      const engine = { backend: backend.peek(), threads };
      const onLost = proxy(() => retreat("the device was lost"));
      const session = files && (await until(() => calls.open(files!, reading, engine, onLost)));
      const facts = session && (await until(() => session.facts));
      if (!facts || opening.peek() !== asked) return stop();
      const ask: OpenFile["ask"] = (call) => until(() => call(session));
      const former = file.peek();
      batch(
        () =>
          ([file.value, opening.value] = [{ source: files!, facts, ask, close: stop }, undefined]),
      );
      former?.close();
    } catch (error) {
      stop();
      if (opening.peek() !== asked) return;
      const refusal = error as Refusal;
      batch(
        () =>
          ([mishap.value, unread.value] = [refusal, files && { source: files, reading, refusal }]),
      );
    } finally {
      if (opening.peek() === asked) opening.value = undefined;
    }
  });
}

/** How the file on show is read, or is about to be. */
export function readingOf({ source, facts }: OpenFile): Reading {
  return opening.value?.input === source ? opening.value.reading : facts.reading;
}

export function switchEngine(to: EngineChoice["backend"]): void {
  backend.value = to;
  retreated.choose(undefined);
  const [asked, shown] = [opening.peek(), file.peek()];
  if (asked) void open(asked.input, asked.reading);
  else if (shown) void open(shown.source, shown.facts.reading);
}

/** Why the page has left the GPU, until the user chooses an engine or another file. */
export const retreated = choiceWithin<string | undefined>(
  () => source.value,
  () => undefined,
);

export function retreat(reason: string): void {
  switchEngine("cpu");
  retreated.choose(reason);
}

export function closeAll(): void {
  const [asked, shown] = [opening.peek(), file.peek()];
  batch(() => (file.value = opening.value = mishap.value = unread.value = undefined));
  asked?.cancel();
  shown?.close();
}

function ofKind(kind: OpenFile["facts"]["kind"]): unknown {
  return file.value?.facts.kind === kind ? file.value : undefined;
}
