// What a runner does with the error of a failed task.
import { isVicinalError, VicinalError } from "../core/errors.js";
import { deserializeError, type SerializedError } from "../core/serialized-error.js";
import type { Task } from "./schedule.js";

/** A file system or a process may recover, but an error about the data or its size would recur. */
export function isRetryable({ code }: SerializedError): boolean {
  return code !== "too-large" && code !== "unsupported-format" && code !== "no-gpu";
}

/** A failure that is not a `VicinalError`, such as a killed worker, gets the code `device-lost`. */
export function taskError({ stage, index }: Task, failure: SerializedError): VicinalError {
  const opening = `task ${index} of "${stage}" failed: `;
  const error = deserializeError(failure);
  if (!isVicinalError(error)) return new VicinalError("device-lost", opening + error.message);
  const { code, cause, choices } = error;
  return new VicinalError(code, (name) => opening + error.wordedWith(name), { cause, choices });
}
