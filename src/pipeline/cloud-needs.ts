// How a cloud is best read, given what later steps do with it.
import { EXCLUDING_ATTRIBUTES } from "../io/survey/excluded.js";
import { FORMATS } from "./paths.js";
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
 * either, and whose attributes no step names, needs only those that exclude points. A mesh's faces
 * are read if a step uses them, or writes a format that holds them.
 */
export function cloudNeedsOf(
  read: CheckedStep,
  keeps: (step: CheckedStep) => boolean,
): StepRun["cloudNeeds"] {
  const carriers = carriersOf(read);
  if (carriers.some(keeps)) return { faces: true };
  const faces = carriers.some(
    (step) =>
      (step.name === "write" && FORMATS.mesh[0](step.options.path as string)) ||
      step.users.some(({ definition }) => definition.readsFaces),
  );
  const needsAll = carriers.some(
    (step) => step.name === "write" || [step, ...step.users].some(namesAttributes),
  );
  return {
    shared: true,
    ...(faces && { faces }),
    ...(!needsAll && { attributes: EXCLUDING_ATTRIBUTES }),
  };
}
