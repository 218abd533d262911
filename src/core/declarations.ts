// An option is declared once, by one of these functions, under a comment that says what it means.
// Its type and its check follow from that, and so do its flag, help, control and JSON Schema.
import { invalidOption, show } from "./errors.js";
import {
  type CallOptions,
  checkFinite,
  checkFlag,
  checkLength,
  checkLimit,
  checkOptions,
  checkPositive,
  checkWhole,
  listOf,
} from "./options.js";

/** The kinds from "grid" on are further inputs, which a pipeline gives by the name of a step's result. */
export type OptionKind =
  | "flag"
  | "whole"
  | "number"
  | "length"
  | "value"
  | "range"
  | "choice"
  | "text"
  | "pairs"
  | "grid"
  | "cloud"
  | "table";

export interface Option<T = unknown> {
  readonly kind: OptionKind;
  /** Refuses a value that cannot be right, whatever the input is. */
  readonly check: (name: string, value: unknown) => T;
  readonly isRequired?: true;
  readonly fallback?: T;
  readonly least?: number;
  readonly most?: number;
  /** The values of a choice, or words that may stand in place of a value of another kind. */
  readonly choices?: readonly (string | number)[];
  /** The option is a list of its kind; or it is one value for all axes, or else one for each. */
  readonly list?: "always" | "perAxis";
  /** A length that is less than this many pixels along every axis does nothing. */
  readonly leastPixels?: number;
  /** For options that no library call has. The others are described by their comments. */
  readonly help?: string;
}

export type Declarations = Readonly<Record<string, Option>>;

type Required<T> = Option<T> & { readonly isRequired: true };
type ValueOf<O> = O extends Option<infer T> ? T : never;

/** The options as a caller gives them. */
export type OptionsOf<D> = { -readonly [K in keyof D]?: ValueOf<D[K]> } & {
  -readonly [K in keyof D as D[K] extends Required<unknown> ? K : never]: ValueOf<D[K]>;
};

/** The options with their defaults. */
export type CheckedOptions<D> = OptionsOf<D> & {
  [K in keyof D as D[K] extends { fallback: unknown } ? K : never]: ValueOf<D[K]>;
};

export function required<O extends Option>(option: O): O & { readonly isRequired: true } {
  return { ...option, isRequired: true };
}

export function orElse<T>(
  option: Option<T>,
  fallback: NoInfer<T>,
): Option<T> & { readonly fallback: T } {
  return { ...option, fallback };
}

export function described<O extends Option>(option: O, help: string): O {
  return { ...option, help };
}

export function flag(fallback = false): Option<boolean> & { readonly fallback: boolean } {
  return { kind: "flag", check: checkFlag, fallback };
}

export function whole(least = 0, most = Infinity): Option<number> {
  return {
    kind: "whole",
    check: (name, value) => checkWhole(name, value, least, most),
    least,
    most,
  };
}

/** An upper limit on a count, which may be `Infinity`. */
export function limit(): Option<number> {
  return { kind: "whole", check: checkLimit, least: 0 };
}

export function finite(least = -Infinity): Option<number> {
  const check = (name: string, value: unknown): number => {
    if (checkFinite(name, value) >= least) return value as number;
    throw invalidOption(name, `must be a finite number of ${least} or more, but is ${show(value)}`);
  };
  return { kind: "number", check, least };
}

export function positive(): Option<number> {
  return { kind: "number", check: checkPositive, least: Number.MIN_VALUE };
}

/** In the unit of the spacing, or of the cloud. 0 and `Infinity` are allowed. */
export function length(leastPixels = 0): Option<number> {
  return { kind: "length", check: checkLength, least: 0, leastPixels };
}

export function choice<const T extends string | number>(...choices: T[]): Option<T> {
  const check = (name: string, value: unknown): T => {
    if (choices.includes(value as T)) return value as T;
    throw invalidOption(
      name,
      `must be one of ${choices.map(show).join(", ")}, but is ${show(value)}`,
    );
  };
  return { kind: "choice", check, choices };
}

export function text(): Option<string> {
  const check = (name: string, value: unknown): string => {
    if (typeof value === "string" && value !== "") return value;
    throw invalidOption(name, `must be a text, but is ${show(value)}`);
  };
  return { kind: "text", check };
}

/** The option, or one of some words in its place. */
export function orWord<T, const W extends string>(option: Option<T>, ...words: W[]): Option<T | W> {
  const check = (name: string, value: unknown): T | W =>
    words.includes(value as W) ? (value as W) : option.check(name, value);
  return { ...option, check, choices: words };
}

export function list<T>(item: Option<T>): Option<readonly T[]> {
  const check = (name: string, value: unknown): T[] => {
    const items = listOf(value);
    if (items) return items.map((one) => item.check(name, one));
    throw invalidOption(name, `must be a list, but is ${show(value)}`);
  };
  return { ...item, fallback: undefined, check, list: "always" };
}

/** One value for all axes, or a list with one for each, slowest first. */
export function perAxis<T>(item: Option<T>): Option<T | readonly T[]> {
  const check = (name: string, value: unknown): T | T[] =>
    listOf(value)?.map((one) => item.check(name, one)) ?? item.check(name, value);
  return { ...item, fallback: undefined, check, list: "perAxis" };
}

/** A further input, which the engine checks. */
export function input<const K extends "grid" | "cloud" | "table">(
  kind: K,
): Option & { readonly kind: K } {
  return { kind, check: (_, value) => value };
}

/** Checks each declared option that is given or required, and adds the defaults of the others. */
export function checkDeclared<T extends object, D extends Declarations>(
  options: T,
  declarations: D,
): T & CheckedOptions<D> {
  const checked = { ...options } as Record<string, unknown>;
  for (const [name, { check, isRequired, fallback }] of Object.entries(declarations)) {
    if (checked[name] !== undefined || isRequired) checked[name] = check(name, checked[name]);
    else if (fallback !== undefined) checked[name] = fallback;
  }
  return checked as T & CheckedOptions<D>;
}

/** Checks a call's own options, and those that all calls share. */
export function checkCall<T extends CallOptions, D extends Declarations>(
  call: string,
  options: T | undefined,
  declarations: D,
): Partial<T> & CheckedOptions<D> {
  return checkDeclared(checkOptions(call, options, Object.keys(declarations)), declarations);
}
