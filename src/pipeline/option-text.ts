// An option's value as text: in a flag, and in a pipeline where JSON has no form for it.
import type { Option } from "../core/declarations.js";
import type { Value } from "../core/mask.js";

const NUMBER = /^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)$/i;
const PIXELS = /^(.+?) ?px$/i;

/** Text that is no number stays text, for the option's check to refuse. */
function toNumber(text: string): Value | string {
  if (!NUMBER.test(text.trim())) return text;
  const value = Number(text.replace(/inf(inity)?/i, "Infinity"));
  return /^-?\d+$/.test(text) && !Number.isSafeInteger(value) ? BigInt(text) : value;
}

/** A length in pixels, which becomes a number once the grid's spacing is known. */
export class InPixels {
  constructor(readonly count: number) {}

  toJSON(): string {
    return `${this.count}px`;
  }
}

function decodeOne({ kind, choices }: Option, given: unknown): unknown {
  if (kind === "range" || kind === "pairs") {
    const ends = typeof given === "string" ? given.split(":") : given;
    if (!Array.isArray(ends)) return given;
    return ends.map((end, at) =>
      end === "" || end === null
        ? (at - 0.5) * Infinity
        : typeof end === "string"
          ? toNumber(end)
          : end,
    );
  }
  if (typeof given !== "string") return given;
  const word = choices?.find((one) => String(one).toLowerCase() === given.toLowerCase());
  if (word !== undefined || !["whole", "number", "length", "value"].includes(kind))
    return word ?? given;
  const count = kind === "length" && toNumber(PIXELS.exec(given)?.[1] ?? "");
  return typeof count === "number" ? new InPixels(count) : toNumber(given);
}

/** Checks an option of a step. Any number may be given as text, and a range as "MIN:MAX", with open ends. */
export function decodeOption(option: Option, name: string, given: unknown): unknown {
  const isList = (option.list || option.kind === "pairs") && Array.isArray(given);
  const value = isList ? given.map((one) => decodeOne(option, one)) : decodeOne(option, given);
  option.check(
    name,
    inLengths(value, () => 1),
  );
  return value;
}

/** `sideOf` gives the side of a pixel along an axis, or its shortest. */
export function inLengths(value: unknown, sideOf: (axis?: number) => number): unknown {
  const convert = (one: unknown, axis?: number): unknown =>
    one instanceof InPixels ? one.count * sideOf(axis) : one;
  return Array.isArray(value) ? value.map(convert) : convert(value);
}

/** JSON has neither bigints nor `Infinity`, so they are given as text. */
export function toJson(data: unknown, indent?: number): string {
  const needsText = (value: unknown): boolean =>
    typeof value === "bigint" || value === Infinity || value === -Infinity;
  const holdsSome = (value: unknown): boolean =>
    typeof value === "object" && value ? Object.values(value).some(holdsSome) : needsText(value);
  // Without a replacer it is several times as fast.
  if (!holdsSome(data)) return JSON.stringify(data, undefined, indent);
  return JSON.stringify(
    data,
    (_, value: unknown) => (needsText(value) ? String(value) : value),
    indent,
  );
}

/** Commas part a list's items. An item that holds one is in double quotes, as in CSV. */
export function splitList(text: string): string[] {
  const items = `,${text}`.matchAll(/,\s*(?:"((?:[^"]|"")*)"\s*(?=,|$)|([^,]*))/g);
  return Array.from(items, ([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare.trim());
}

export function joinList(items: readonly unknown[]): string {
  const needsQuotes = /,|^["\s]|\s$/;
  return items
    .map(String)
    .map((item) => (needsQuotes.test(item) ? `"${item.replaceAll('"', '""')}"` : item))
    .join(",");
}
