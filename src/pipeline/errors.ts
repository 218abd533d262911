import { type OptionNamer, VicinalError, type Wording } from "../core/errors.js";

/** How a message refers to a step. A command puts the step's flag in its place. */
export function titleOf({ number, name }: { number: number; name: string }): string {
  return `step ${number} (${name})`;
}

/** An error in one step, or in a pipeline as a whole. */
export class PipelineError extends VicinalError {
  constructor(
    /** The error without the step's title. */
    readonly fault: VicinalError,
    readonly step?: { number: number; name: string },
    /** The pipeline or its paths are wrong, whatever the files hold. */
    readonly isUsage = false,
  ) {
    const wording: Wording = (name) =>
      `${step ? `${titleOf(step)}: ` : ""}${fault.wordedWith(name)}`;
    super(fault.code, wording, { cause: fault, choices: fault.choices });
  }
}

export function misuse(message: Wording, step?: PipelineError["step"]): PipelineError {
  return new PipelineError(new VicinalError("invalid-input", message), step, true);
}

export function inStep(error: unknown, step: PipelineError["step"], isUsage = false): unknown {
  const isBare = error instanceof VicinalError && !(error instanceof PipelineError);
  return isBare ? new PipelineError(error, step, isUsage) : error;
}

/** A message, with its options under the names that a user knows them by. */
export function worded(
  text: VicinalError | Wording,
  name: OptionNamer = (option) => option,
): string {
  return typeof text === "string"
    ? text
    : typeof text === "function"
      ? text(name)
      : text.wordedWith(name);
}
