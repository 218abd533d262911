// What a job has done, as plain data that can cross threads and be kept in a journal.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { VicinalError, type Wording } from "../core/errors.js";
import {
  deserializeError,
  type SerializedError,
  serializeError,
} from "../core/serialized-error.js";
import { PipelineError } from "../pipeline/errors.js";
import type { Rows } from "../pipeline/shared-table.js";
import type { StepReport } from "../pipeline/step.js";

export interface Failure extends SerializedError {
  readonly step?: PipelineError["step"];
  readonly isUsage?: boolean;
}

export function failureOf(error: unknown): Failure {
  if (!(error instanceof PipelineError)) return serializeError(error);
  const { fault, step, isUsage } = error;
  return {
    ...serializeError(fault),
    step: step && { number: step.number, name: step.name },
    isUsage,
  };
}

export function errorOf(failure: Failure): Error {
  const [error, { step, isUsage }] = [deserializeError(failure), failure];
  return isUsage === undefined ? error : new PipelineError(error as VicinalError, step, isUsage);
}

/** It travels as an error does, so that its options can still be named as flags. */
export interface Hint {
  readonly text: SerializedError;
  /** The file that it is about, if that is not the job's input. */
  readonly path?: string;
}

export function hintOf(wording: Wording, path?: string): Hint {
  return { text: serializeError(new VicinalError("invalid-input", wording)), path };
}

export interface JobRecord {
  readonly input: string;
  readonly frame?: number;
  readonly frames?: number;
  readonly backend: string;
  readonly seconds: number;
  /** A job has this or a failure. */
  readonly report?: Required<StepReport>;
  readonly failure?: Failure;
  readonly hints: readonly Hint[];
  readonly outputs: readonly string[];
  /** The stamp of each file that it has read. */
  readonly sources: Readonly<Record<string, string>>;
}

export interface FinishedJob {
  readonly record: JobRecord;
  readonly rows: readonly Rows[];
}

/** Differs once the file, or any file in the folder, has changed. */
export function stampOf(path: string): string {
  try {
    const own = statSync(path);
    if (!own.isDirectory()) return `${own.size} ${own.mtimeMs}`;
    const names = readdirSync(path, { recursive: true, encoding: "utf8" });
    let [bytes, newest] = [0, 0];
    for (const name of names) {
      const { size, mtimeMs } = statSync(join(path, name));
      [bytes, newest] = [bytes + size, Math.max(newest, mtimeMs)];
    }
    return `${names.length} ${bytes} ${newest}`;
  } catch {
    return "missing";
  }
}
