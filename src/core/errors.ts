export type VicinalErrorCode =
  "invalid-input" | "too-large" | "unsupported-format" | "corrupt-file" | "no-gpu" | "device-lost";

/** Gives the name by which a user knows an option: as it is, as a flag, or as a control's label. */
export type OptionNamer = (option: string) => string;

/** A message, or a function that words one. The first option that it names is the one at fault. */
export type Wording = string | ((name: OptionNamer) => string);

/** Every error that the library reports. The message names the value at fault and what to do about it. */
export class VicinalError extends Error {
  override readonly name = "VicinalError";
  /** The option at fault, by its name in the library, if there is one. */
  readonly option: string | undefined;
  /** The names from which that option may choose, where a file lists them. */
  readonly choices: readonly string[] | undefined;
  readonly #wording: Wording;

  constructor(
    readonly code: VicinalErrorCode,
    message: Wording,
    options?: ErrorOptions & { choices?: readonly string[] },
  ) {
    const named: string[] = [];
    super(
      typeof message === "function" ? message((option) => (named.push(option), option)) : message,
      options,
    );
    this.option = named[0];
    this.choices = options?.choices;
    this.#wording = message;
  }

  /** The message, with each option that it mentions under another name. */
  wordedWith(name: OptionNamer): string {
    return typeof this.#wording === "function" ? this.#wording(name) : this.message;
  }
}

/** Unlike `instanceof`, this also accepts an error from a bundled copy of the library. */
export function isVicinalError(error: unknown): error is VicinalError {
  return error instanceof Error && error.name === "VicinalError";
}

/** A chain of causes could form a loop, so it is followed only this far. */
const MOST_CAUSES = 16;

/** Returns the innermost error in the chain of `cause`, or undefined if there is no cause. */
export function rootCauseOf(error: Error): Error | undefined {
  let root = error;
  for (let depth = 0; depth < MOST_CAUSES && root.cause instanceof Error; depth++)
    root = root.cause;
  return root === error ? undefined : root;
}

/** The `name` of an error's root cause when WebGPU rejected the work that it was given. */
export const GPU_VALIDATION = "GPUValidationError";

/** Whether the engine failed, and not the input, so that the same call may succeed on the CPU. */
export function isEngineFailure(error: unknown): boolean {
  if (!isVicinalError(error)) return false;
  if (rootCauseOf(error)?.name === GPU_VALIDATION) return true;
  const { code } = error;
  return code === "device-lost" || code === "no-gpu" || code === "too-large";
}

export function invalid(message: Wording): VicinalError {
  return new VicinalError("invalid-input", message);
}

/** Makes an error whose message is the option's name and then `fault`. */
export function invalidOption(option: string, fault: string): VicinalError {
  return invalid((name) => `${name(option)} ${fault}`);
}

export function tooLarge(message: Wording): VicinalError {
  return new VicinalError("too-large", message);
}

const LONGEST_LIST_SHOWN = 6;

/** A short rendering of any value, for a message. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value) && value.length <= LONGEST_LIST_SHOWN) {
    return `[${value.map((item) => (Array.isArray(item) ? "[…]" : show(item))).join(", ")}]`;
  }
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  const article = /^[AEIO]/.test(kind) ? "an" : "a";
  if ("length" in value) return `${article} ${kind} of length ${String(value.length)}`;
  if (kind !== "Object") return `${article} ${kind}`;
  const keys = Object.keys(value);
  const shown =
    keys.length > LONGEST_LIST_SHOWN ? [...keys.slice(0, LONGEST_LIST_SHOWN), "…"] : keys;
  return keys.length > 0 ? `{ ${shown.join(", ")} }` : "an object";
}

export function showBytes(bytes: number): string {
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const step = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** step).toFixed(1))} ${units[step]}`;
}
