// Which of a cloud's attributes are worth a look, and the colours of those that name classes.
import type { TypedArray } from "vicinal";
import type { CloudFile } from "vicinal/io";
import { labelColor } from "../../palettes.js";

/** Those with one value a point. The classes come first, and those that are the same everywhere last. */
export function attributesOf({ attributes, positions }: CloudFile): string[] {
  const rankOf = (name: string): number => {
    const values: ArrayLike<unknown> = attributes[name];
    const varies = Array.prototype.some.call(values, (value) => !Object.is(value, values[0]));
    return !varies ? 2 : name === "classification" ? 0 : 1;
  };
  return Object.keys(attributes)
    .filter((name) => attributes[name].length === positions.length / 3)
    .map((name) => [name, rankOf(name)] as const)
    .sort(([, a], [, b]) => a - b)
    .map(([name]) => name);
}

/** The classes of LAS that have a customary colour. Red is the lowest byte. */
const LAS_CLASSES: Record<number, [string, number]> = {
  0: ["never classified", 0xff808080],
  1: ["unclassified", 0xffb4b4b4],
  2: ["ground", 0xff4678aa],
  3: ["low plants", 0xff96e6c8],
  4: ["medium plants", 0xff50c864],
  5: ["high plants", 0xff3c8c1e],
  6: ["building", 0xff4650e6],
  7: ["noise", 0xffdc50dc],
  9: ["water", 0xfff0963c],
};

const NAMES_CLASSES = /^(class(ification)?|label|cluster|plane|return_?number|point_?source_?id)$/i;
const MOST_CLASSES_NAMED = 12;

/** Undefined for an attribute that measures something, and so gets a scale. */
export function classesOf(
  name: string,
  values: TypedArray,
): { colorOf: (value: number) => number; classes: [string, number][] } | undefined {
  if (!NAMES_CLASSES.test(name)) return undefined;
  const present = [...new Set<number | bigint>(values)].map(Number).sort((a, b) => a - b);
  if (!present.every((value) => Number.isInteger(value) && value >= 0)) return undefined;
  const known = name === "classification" ? LAS_CLASSES : {};
  const colorOf = (value: number): number =>
    known[value]?.[1] ?? (value ? labelColor(value) : LAS_CLASSES[0][1]);
  const named = present.length > MOST_CLASSES_NAMED ? [] : present;
  return {
    colorOf,
    classes: named.map((value) => [`${value} ${known[value]?.[0] ?? ""}`.trim(), colorOf(value)]),
  };
}
