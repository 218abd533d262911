import { isVicinalError, type VicinalError } from "../core/errors.js";
import { PipelineError } from "../pipeline/errors.js";

export const EXIT = { done: 0, failed: 1, usage: 2, interrupted: 130 };

/** The command line is wrong, whatever the files hold. */
export class UsageError extends Error {}

/** A queue's address may turn up in any message, when it is typed in the wrong place. */
export function withoutPasswords(text: string): string {
  return text.replace(/\b((?:rediss?|valkeys?):\/*)(?!\/|\[user:password)\S*@/gi, "$1***@");
}

/** Names and headers come from files, and must not steer the terminal. */
export function printable(text: string): string {
  return withoutPasswords(text).replace(/\p{Cc}/gu, (control) =>
    JSON.stringify(control).slice(1, -1).replace(control, "?"),
  );
}

export function printFailure(message: string): void {
  process.stderr.write(`error: ${printable(message)}\n`);
}

let wording = (error: VicinalError): string => error.message;

/** Sets how the command that runs words an error that ends it. */
export function setWording(word: typeof wording): void {
  wording = word;
}

/** Prints an error that ends the run, and sets the exit status. Any other error is a bug, and is thrown on. */
export function reportFatal(error: unknown): void {
  if (!(error instanceof UsageError) && !isVicinalError(error)) throw error;
  printFailure(isVicinalError(error) ? wording(error) : error.message);
  process.exitCode =
    error instanceof UsageError || (error as PipelineError).isUsage ? EXIT.usage : EXIT.failed;
}
