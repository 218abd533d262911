// Conditions on a cloud's coordinates and attributes. They are parsed, and never run as code.
import { checkCloud, type Cloud, type HostCloud, type Points } from "../core/cloud.js";
import type { TypedArray } from "../core/dtype.js";
import { invalidOption, show } from "../core/errors.js";

type Value = number | bigint;
/** A constant, or the name of a coordinate or an attribute. */
type Operand = Value | string;

/** Point `i` has `values[i * step]`. */
interface Column {
  readonly values: TypedArray | readonly Value[];
  readonly step: number;
  /** For float64 coordinates: the size of the offset that was added to decode them. */
  readonly offset?: number;
}

type Scene = HostCloud & Pick<Cloud, "attributes"> & { offsets?: readonly number[] };
type Condition = (cloud: Scene) => Uint8Array;

const LONGEST_TEXT = 10_000;
const DEEPEST_NESTING = 100;

/** LAS gives 300.03 as `30003 * 0.01`, which is a little more. A coordinate this near to a constant equals it. */
const ROUNDING = 2 ** -50;

const NUMBER = /^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)$/i;
const TOKENS =
  /"[^"]*"|'[^']*'|[-+]?[\d.]+(e[-+]?\d+)?|[-+]?[\p{L}_][\p{L}\d_.]*|[<>=!]=|&&|\|\||\S/giu;
const SYNONYMS = new Map([
  ["&&", "and"],
  ["||", "or"],
  ["!", "not"],
  ["=", "=="],
]);

/** Bit 0 is set if it holds for NaN, bit 1 for less, bit 2 for greater, and bit 3 for equal. */
const COMPARISONS = new Map(
  Object.entries({ "<": 2, ">": 4, "!=": 7, "==": 8, "<=": 10, ">=": 12 }),
);

/** A name is also found by another tool's spelling: `ReturnNumber` for `return_number`. */
function columnOf(
  { positions, stride, dimensions, size, dtype, attributes, offsets }: Scene,
  name: string,
): Column {
  const axes = [..."xyz"].slice(0, dimensions);
  const names = [...axes, ...Object.keys(attributes ?? {})];
  const plain = (text: string): string => text.toLowerCase().replaceAll("_", "");
  const alike = names.includes(name) ? [name] : names.filter((own) => plain(own) === plain(name));
  if (alike.length !== 1) {
    throw invalidOption("where", `names ${show(name)}, but the cloud has ${names.join(", ")}`);
  }
  const axis = axes.indexOf(alike[0]);
  if (axis >= 0) {
    const offset = dtype === "float64" ? Math.abs(offsets?.[axis] ?? 0) : undefined;
    return { values: positions.subarray(axis), step: stride, offset };
  }
  const values = attributes![alike[0]];
  if (values?.length !== size) {
    throw invalidOption("where", `names ${show(name)}, which is not one number for each point`);
  }
  return { values, step: 1 };
}

function compared(a: Column, outcomes: number, b: Column, size: number): Uint8Array {
  const flags = new Uint8Array(size);
  for (let point = 0; point < size; point++) {
    const left = a.values[point * a.step];
    const right = b.values[point * b.step];
    flags[point] = (outcomes >> (+(left <= right) + 2 * +(left >= right))) & 1;
  }
  return flags;
}

/** A version for the usual case, whose loop sees only numbers and is several times as fast. */
function comparedTo(
  { values, step, offset }: Column,
  outcomes: number,
  limit: number,
  size: number,
): Uint8Array {
  const slack =
    offset === undefined || !Number.isFinite(limit) ? 0 : ROUNDING * (Math.abs(limit) + offset);
  const [low, high] = [limit - slack, limit + slack];
  const flags = new Uint8Array(size);
  for (let point = 0, at = 0; point < size; point++, at += step) {
    const value = values[at] as number;
    flags[point] = (outcomes >> (+(value <= high) + 2 * +(value >= low))) & 1;
  }
  return flags;
}

function comparison(left: Operand, outcomes: number, right: Operand): Condition {
  return (cloud) => {
    const named = [left, right].map((side) => typeof side === "string" && columnOf(cloud, side));
    // A constant is rounded to float32 when it is compared with float32 values, or 0.1 would equal
    // none of them.
    const isSingle = named.some((column) => column && column.values instanceof Float32Array);
    const [a, b] = [left, right].map(
      (side, at): Column =>
        named[at] || { values: [isSingle ? Math.fround(Number(side)) : (side as Value)], step: 0 },
    );
    if (typeof right === "number")
      return comparedTo(a, outcomes, b.values[0] as number, cloud.size);
    if (typeof left !== "number") return compared(a, outcomes, b, cloud.size);
    const mirrored = (outcomes & 9) | ((outcomes & 2) << 1) | ((outcomes & 4) >> 1);
    return comparedTo(b, mirrored, a.values[0] as number, cloud.size);
  };
}

function combine<T extends Int32Array | Uint8Array>(flags: T, more: T, word: "and" | "or"): void {
  if (word === "or") for (let at = 0; at < flags.length; at++) flags[at] |= more[at];
  else for (let at = 0; at < flags.length; at++) flags[at] &= more[at];
}

/** Flags are combined four at a time. */
function joined(parts: readonly Condition[], word: "and" | "or"): Condition {
  return (cloud) => {
    const flags = parts[0](cloud);
    for (const part of parts.slice(1)) {
      const more = part(cloud);
      const [words, moreWords] = [flags, more].map(
        ({ buffer }) => new Int32Array(buffer, 0, cloud.size >> 2),
      );
      combine(words, moreWords, word);
      combine(flags.subarray(4 * words.length), more.subarray(4 * words.length), word);
    }
    return flags;
  };
}

function negation(part: Condition): Condition {
  return (cloud) => part(cloud).map((flag) => 1 - flag);
}

class Parser {
  private readonly tokens: string[];
  private at = 0;

  constructor(text: string) {
    this.tokens = text.match(TOKENS) ?? [];
  }

  whole(): Condition {
    const condition = this.either(0);
    if (this.at < this.tokens.length) this.refuse('"and", "or" or the end');
    return condition;
  }

  private get next(): string {
    const token = this.tokens[this.at]?.toLowerCase() ?? "";
    return SYNONYMS.get(token) ?? token;
  }

  private takes(word: string): boolean {
    return this.next === word && ++this.at > 0;
  }

  private need(word: string): void {
    if (!this.takes(word)) this.refuse(show(word));
  }

  private refuse(wanted: string): never {
    const found = this.at < this.tokens.length ? `has ${show(this.tokens[this.at])}` : "ends";
    const example = "classification == 6 and z > 2";
    throw invalidOption("where", `${found} where ${wanted} belongs: write it like "${example}"`);
  }

  private list<T>(separator: string, item: () => T): T[] {
    const items = [item()];
    while (this.takes(separator)) items.push(item());
    return items;
  }

  private either(depth: number): Condition {
    const all = (): Condition =>
      joined(
        this.list("and", () => this.single(depth)),
        "and",
      );
    return joined(this.list("or", all), "or");
  }

  private single(depth: number): Condition {
    if (depth > DEEPEST_NESTING) throw invalidOption("where", `nests over ${DEEPEST_NESTING} deep`);
    if (this.takes("not")) return negation(this.single(depth + 1));
    if (this.takes("(")) {
      const inner = this.either(depth + 1);
      this.need(")");
      return inner;
    }
    let left = this.operand();
    if (this.takes("not")) return negation(this.membership(left));
    if (this.next === "in") return this.membership(left);
    const links: Condition[] = [];
    for (let outcomes; (outcomes = COMPARISONS.get(this.next));) {
      this.at++;
      links.push(comparison(left, outcomes, (left = this.operand())));
    }
    return links.length > 0 ? joined(links, "and") : this.refuse("a comparison");
  }

  private membership(left: Operand): Condition {
    this.need("in");
    this.need("(");
    const parts = this.list(",", () => comparison(left, COMPARISONS.get("==")!, this.operand()));
    this.need(")");
    return joined(parts, "or");
  }

  private operand(): Operand {
    const token = this.tokens[this.at] ?? "";
    const isName = /^(["'].|[\p{L}_])/u.test(token) && !/^(and|or|not|in)$/.test(this.next);
    if (!isName && !NUMBER.test(token)) this.refuse("a name or a number");
    this.at++;
    if (!NUMBER.test(token)) return token.replace(/^["'](.*).$/su, "$1");
    const value = Number(token.replace(/inf(inity)?/i, "Infinity"));
    return /^-?\d+$/.test(token) && !Number.isSafeInteger(value) ? BigInt(token) : value;
  }
}

/**
 * Parses a condition such as `"classification == 6 and z > 2"`. The result gives 1 for each point of
 * a cloud that meets it, and 0 for the rest.
 */
export function where(condition: string): (points: Points) => Uint8Array {
  if (typeof condition !== "string" || condition.length > LONGEST_TEXT) {
    const wanted = `a text of at most ${LONGEST_TEXT} characters`;
    throw invalidOption("where", `must be ${wanted}, but is ${show(condition)}`);
  }
  const meets = new Parser(condition).whole();
  return (points) => {
    const cloud = checkCloud(points);
    const { attributes, meta } = points as Cloud & { meta?: { offset?: number[] } };
    return meets({ ...cloud, attributes, offsets: meta?.offset });
  };
}
