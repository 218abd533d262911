// BullMQ records why a job failed as one text, which every release writes as "code: message".
// A worker also sends the whole error, as the job's last progress, which older submitters ignore.
import type { VicinalErrorCode } from "../../core/errors.js";
import type { SerializedError } from "../../core/serialized-error.js";

const CODED =
  /^(invalid-input|too-large|unsupported-format|corrupt-file|no-gpu|device-lost): (.*)/s;

export function reasonOf({ code, message }: SerializedError): string {
  return code ? `${code}: ${message}` : message;
}

/** `reported` is the job's last progress. It may be missing, or belong to an earlier attempt. */
export function failureOf(reason: string, reported?: SerializedError): SerializedError {
  if (reported && reasonOf(reported) === reason) return reported;
  const [, code, message = reason] = CODED.exec(reason) ?? [];
  return { name: "Error", message, code: code as VicinalErrorCode | undefined };
}
