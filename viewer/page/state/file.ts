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
import { recalled } from "./storage.js";
import { busyWith, mishap } from "./work.js";
import { startWorker } from "./worker.js";

export interface OpenFile<S = Session, Facts = GridFacts | CloudFacts> {
  source: ChosenFiles;
  facts: Facts;
  /** The engine that was asked for, which may not be the one that took the file. */
  backend: EngineChoice["backend"];
  /** Resolves to `undefined` once the file is closed. */
  ask: <T>(call: (session: Remote<S>) => Promise<T>) => Promise<T | undefined>;
  close(): void;
}

export type OpenGrid = OpenFile<GridSession, GridFacts>;
export type OpenCloud = OpenFile<CloudSession, CloudFacts>;

export type Input = ChosenFiles | SampleName;

const query = new URLSearchParams(location.search);

export const file = signal<OpenFile>();
/** The same while the file is read in another way, or on another engine. */
export const source = computed(() => file.value?.source);
export const grid = computed(() => ofKind("grid") as OpenGrid | undefined);
export const cloud = computed(() => ofKind("cloud") as OpenCloud | undefined);
/** What is on show stays there until this has been read. */
export const opening = signal<{ input: Input; name: string; reading: Reading; cancel(): void }>();
/** The last file that could not be read, while that is the mishap. */
export const unread = signal<{ source: ChosenFiles; reading: Reading; refusal: Refusal }>();
export const backend = signal<EngineChoice["backend"]>(
  query.get("backend") === "cpu" ? "cpu" : "gpu",
);

export const threads = Number(query.get("threads")) || undefined;

/** Leaves the message about another file, and its menus, as they are. */
function load(input: Input, reading: Reading): Promise<void> {
  opening.peek()?.cancel();
  const { calls, until, stop } = startWorker();
  const asked = {
    input,
    name: typeof input === "string" ? input : input.path,
    reading,
    cancel: stop,
  };
  opening.value = asked;
  return busyWith(async () => {
    let source: ChosenFiles | undefined;
    try {
      source = await until(() => (typeof input === "string" ? calls.makeSample(input) : input));
      const engine = { backend: backend.peek(), threads };
      const onLost = proxy(() => retreat("the device was lost"));
      const session =
        source &&
        (await until(() => calls.open(source!, reading, engine, onLost, recalled("channel"))));
      const facts = session && (await until(() => session.facts));
      if (!facts || opening.peek() !== asked) return stop();
      const ask: OpenFile["ask"] = (call) => until(() => call(session));
      const former = file.peek();
      const opened = { source: source!, facts, backend: engine.backend, ask, close: stop };
      batch(() => ([file.value, opening.value] = [opened, undefined]));
      former?.close();
    } catch (error) {
      stop();
      if (opening.peek() !== asked) return;
      const [refusal, shown] = [error as Refusal, file.peek()];
      batch(
        () => ([mishap.value, unread.value] = [refusal, source && { source, reading, refusal }]),
      );
      // This file may have cut short the move of the one on show to another engine.
      if (shown && shown.source !== source && shown.backend !== backend.peek())
        void load(shown.source, shown.facts.reading);
    } finally {
      if (opening.peek() === asked) opening.value = undefined;
    }
  });
}

export function open(input: Input, reading: Reading = {}): Promise<void> {
  batch(() => (mishap.value = unread.value = undefined));
  return load(input, reading);
}

/** How the file on show is read, or is about to be. */
export function readingOf({ source, facts }: OpenFile): Reading {
  return opening.value?.input === source ? opening.value.reading : facts.reading;
}

export function switchEngine(to: EngineChoice["backend"]): void {
  backend.value = to;
  retreated.choose(undefined);
  const [asked, shown] = [opening.peek(), file.peek()];
  if (asked) void load(asked.input, asked.reading);
  else if (shown) void load(shown.source, shown.facts.reading);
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
