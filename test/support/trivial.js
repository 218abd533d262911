// A software adapter has time for few random cases, so none may be spent on a trivial answer.
import fc from "fast-check";

function listsIn(answer) {
  if (typeof answer !== "object" || answer === null) return [];
  return Symbol.iterator in answer ? [answer] : Object.values(answer).flatMap(listsIn);
}

function countBesideCommonest(list) {
  const counts = new Map();
  for (const value of list) counts.set(value, (counts.get(value) ?? 0) + 1);
  return list.length - [...counts.values()].reduce((a, b) => Math.max(a, b), 0);
}

/** Whether an answer has under three objects, or no array with ten values beside its commonest. */
export function isTrivial(answer) {
  return answer.count < 3 || listsIn(answer).every((list) => countBesideCommonest(list) < 10);
}

/** In a brief run, makes the property draw another case in place of one with a trivial answer. */
export function redrawIfTrivial(answer) {
  if (process.env.VICINAL_BRIEF) fc.pre(!isTrivial(answer));
}
