// Declares the flags of presets, and names them as they are typed.
import { described, type Option, text } from "../core/declarations.js";
import { helpOf } from "../pipeline/describe.js";
import type { Flag } from "../pipeline/step.js";

/** The flags that were given, by their names in camel case. */
export type Given = Readonly<Record<string, unknown>>;

export function flagFor(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** The first of these flags that was given, as it is typed. */
export function firstGiven(given: object, names: readonly string[]): string | undefined {
  const name = names.find((one) => (given as Given)[one] !== undefined);
  return name && flagFor(name);
}

/** A flag that names a file. */
export function file(placeholder: string, help: string, more?: Partial<Flag>): Flag {
  return { ...described(text(), help), placeholder, ...more };
}

/** A step's option as a flag, which may have another name. */
export function flagOf(option: Option, more: Partial<Flag>): Flag {
  return { ...option, help: helpOf(option), ...more };
}
