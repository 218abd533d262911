// A flag's value as people type it.
import { isVicinalError } from "#internal/core/errors.js";
import { expectationOf } from "#internal/pipeline/describe.js";
import { decodeOption, joinList, splitList, toJson } from "#internal/pipeline/option-text.js";
import type { Flag } from "#internal/pipeline/step.js";
import { titleOf } from "../../job/controls.js";

/** The text of a control cannot be used as it stands. */
export class InputError extends Error {
  constructor(
    readonly control: string,
    fault: string,
  ) {
    super(`“${titleOf(control)}” ${fault}`);
  }
}

const MAY_BE_THOUSANDS = /^[+-]?[1-9]\d{0,2},\d{3}$/;
const BETWEEN_AXES = /\s*(?:[×;]|(?<=[\d\s])x)\s*|,?\s+(?!px)/;

/** The decimal mark may be a point or a comma. */
function withPoint(name: string, text: string): string {
  const [joined, pointed] = [text.replace(",", ""), text.replace(",", ".")];
  if (!MAY_BE_THOUSANDS.test(text)) return pointed;
  throw new InputError(name, `may be ${joined} or ${pointed}: type one of those`);
}

function itemsOf(
  name: string,
  { kind, list }: Flag,
  text: string,
  unit: string,
): string | string[] {
  if (kind === "choice") return text;
  if (kind === "text") return list ? splitList(text) : text;
  const numbers = (list ? text.split(BETWEEN_AXES) : [text]).map(
    (item) => withPoint(name, item.replace("−", "-")) + (/px$/i.test(item) ? "" : unit),
  );
  return numbers.length === 1 ? numbers[0] : numbers;
}

/** An empty control leaves its flag out. */
export function typedValue(name: string, flag: Flag, typed = "", unit = ""): unknown {
  const text = typed.trim();
  if (!text && !flag.isRequired) return undefined;
  if (flag.kind === "flag") return true;
  try {
    return decodeOption(flag, name, itemsOf(name, flag, text, unit));
  } catch (error) {
    if (!isVicinalError(error)) throw error;
    const fault =
      flag.kind === "text" ? error.wordedWith(() => "").trim() : `must be ${expectationOf(flag)}`;
    throw new InputError(name, fault);
  }
}

/** The text of a control that gives this value. */
export function textFor({ kind }: Flag, value: unknown): string {
  if (value === undefined || typeof value === "boolean") return value ? "on" : "";
  const items = [JSON.parse(toJson(value)) as unknown].flat();
  return kind === "text" && Array.isArray(value) ? joinList(items) : items.join(" × ");
}
