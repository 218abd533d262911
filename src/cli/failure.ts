import type { VicinalError } from "vicinal";

export const EXIT = { done: 0, failed: 1, usage: 2, interrupted: 130 };

/** The command line is wrong, whatever the files hold. */
export class UsageError extends Error {}

export function isRefusal(error: unknown): error is VicinalError {
  return error instanceof Error && error.name === "VicinalError";
}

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
