// Steps that fold over the frames of an input. Its jobs must then run in order, on one thread.
import { sourcesOf } from "./check.js";
import { FRAME_PLACEHOLDER } from "./paths.js";
import type { CheckedStep } from "./step.js";

export const foldsFrames = ({ definition }: CheckedStep): boolean =>
  definition.foldsFrames === true;

function followsFold(step: CheckedStep): boolean {
  return foldsFrames(step) || sourcesOf(step).some(followsFold);
}

/** Whether a step writes one file for all frames, which is what the last frame's job makes of it. */
export function writesSeries(step: CheckedStep): boolean {
  const isSummary = step.kind === "picture" || step.kind === "lineage";
  return (
    isSummary && !(step.options.path as string).includes(FRAME_PLACEHOLDER) && followsFold(step)
  );
}
