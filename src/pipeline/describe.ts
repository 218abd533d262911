// What the help, the page and the manual say about an option.
import type { Option } from "../core/declarations.js";
import { HELP } from "./help.generated.js";

export function helpOf(option: Option): string {
  return option.help ?? HELP.get(option) ?? "";
}

function boundsOf({ least = -Infinity, most = Infinity }: Option): string {
  if (least === Number.MIN_VALUE) return " above 0";
  if (most < Infinity) return ` from ${least} to ${most}`;
  return least > -Infinity ? ` of ${least} or more` : "";
}

/** What the option's value must be, as in "a whole number of 1 or more". */
export function expectationOf(option: Option): string {
  const { kind, choices = [], list } = option;
  const one = {
    flag: "true or false",
    whole: `a whole number${boundsOf(option)}`,
    number: `a number${boundsOf(option)}`,
    length: `a length${boundsOf(option)}`,
    value: "a number",
    range: "MIN:MAX",
    choice: "",
    text: "a text",
    pairs: "a list of pairs of values",
    grid: "the name of a grid",
    cloud: "the name of a cloud",
    table: "the name of a table",
  }[kind];
  const any = [one, ...choices]
    .filter((part) => part !== "")
    .join(", ")
    .replace(/, ([^,]*)$/, " or $1");
  if (list === "always") return `a list, each ${any}`;
  return list ? `${any}, or one for each axis` : any;
}
