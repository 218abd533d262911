// How a cloud is best read, given what later steps do with it.
import { EXCLUDING_ATTRIBUTES } from "../io/survey/excluded.js";
import type { CheckedStep, StepRun } from "./step.js";
import { CLOUDS, type Kind } from "./values.js";

const mayBeCloud = ({ kind }: CheckedStep): boolean =>
  kind === "file" || (CLOUDS as readonly Kind[]).includes(kind);

/** The step, and all that hand on a cloud made from its result. */
function carriersOf(step: CheckedStep): CheckedStep[] {
  const carriers = new Set([step]);
  for (const { users } of carriers) for (const user of users.filter(mayBeCloud)) carriers.add(user);
  return [...carriers];
}

/** A step's options `where` and `attribute` may name any attribute, and their errors list them all. */
const namesAttributes = ({ options }: CheckedStep): boolean =>
  options.where !== undefined || options.attribute !== undefined;

/**
 * A cloud that the caller gets has all its attributes, in plain arrays. One that is not written
 * either, and whose attributes no step names, needs only those that exclude points.
 */
export function cloudNeedsOf(
  read: CheckedStep,
  keeps: (step: CheckedStep) => boolean,
): StepRun["cloudNeeds"] {
  const carriers = carriersOf(read);
  if (carriers.some(keeps)) return {};
  const needsAll = carriers.some(
    (step) => step.name === "write" || [step, ...step.users].some(namesAttributes),
  );
  return needsAll ? { shared: true } : { shared: true, attributes: EXCLUDING_ATTRIBUTES };
}
