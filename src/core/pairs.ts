import type { Option } from "./declarations.js";
import { invalidOption, show } from "./errors.js";
import { listOf } from "./options.js";

export type Pair<T> = readonly [T, T];

/** A list of pairs. `form` describes one for a message, and `accepts` tests its two items. */
export function pairs<T>(
  form: string,
  accepts: (first: unknown, second: unknown) => boolean,
): Option<readonly Pair<T>[]> {
  const check = (name: string, value: unknown): Pair<T>[] => {
    if (!Array.isArray(value)) {
      throw invalidOption(name, `must be a list of ${form}, but is ${show(value)}`);
    }
    return Array.from(value, (given) => {
      const pair = Array.isArray(given) ? given : listOf(given);
      if (pair?.length === 2 && accepts(pair[0], pair[1])) return pair as unknown as Pair<T>;
      throw invalidOption(name, `must be a list of ${form}, but holds ${show(given)}`);
    });
  };
  return { kind: "pairs", check };
}
