// Errors as plain data, for sending to another thread, process or machine. Structured cloning and
// JSON would keep only the message.
import {
  isVicinalError,
  type OptionNamer,
  rootCauseOf,
  VicinalError,
  type VicinalErrorCode,
} from "./errors.js";

export interface SerializedError {
  readonly name: string;
  readonly message: string;
  /** The name and message of the error's root cause. */
  readonly cause?: SerializedError;
  /** This field and the next three are set only for a `VicinalError`. */
  readonly code?: VicinalErrorCode;
  readonly option?: string;
  readonly choices?: readonly string[];
  /** The message in parts, of which every second one is the name of an option. */
  readonly parts?: readonly string[];
}

const FIRST_PRIVATE_CHARACTER = 0xe000;

/** A message may quote a file, so the separator is a character that this message does not contain. */
function splitAtOptions(error: VicinalError): string[] {
  let codePoint = FIRST_PRIVATE_CHARACTER;
  while (error.message.includes(String.fromCodePoint(codePoint))) codePoint++;
  const separator = String.fromCodePoint(codePoint);
  return error.wordedWith((option) => separator + option + separator).split(separator);
}

/** Accepts anything that can be thrown. The result survives both `postMessage` and JSON. */
export function serializeError(error: unknown): SerializedError {
  if (!(error instanceof Error)) return { name: "Error", message: String(error) };
  const { name, message } = error;
  const cause = rootCauseOf(error);
  const common = {
    name,
    message,
    ...(cause && { cause: { name: cause.name, message: cause.message } }),
  };
  if (!isVicinalError(error)) return common;
  const { code, option, choices } = error;
  return { ...common, code, option, choices, parts: splitAtOptions(error) };
}

/** Rebuilds an error. A `VicinalError` keeps its code, its option, its choices and `wordedWith`. */
export function deserializeError(serialized: SerializedError): Error {
  const { name, message, code, option, choices, parts = [message] } = serialized;
  const withCause = serialized.cause && { cause: deserializeError(serialized.cause) };
  if (!code) return Object.assign(new Error(message, withCause), { name });
  const wording = (nameOf: OptionNamer): string => {
    // The option that is named first counts as the one at fault, wherever it stands in the message.
    if (option) nameOf(option);
    return parts.map((part, at) => (at % 2 === 1 ? nameOf(part) : part)).join("");
  };
  return new VicinalError(code, wording, { ...withCause, choices });
}
