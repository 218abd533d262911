// Makes a control from the declaration of its flag.
import { helpOf } from "#internal/pipeline/describe.js";
import { toJson } from "#internal/pipeline/option-text.js";
import type { Flag } from "#internal/pipeline/step.js";
import { titleOf } from "../../job/controls.js";
import { create, offer } from "../dom.js";

/** For the choices that would be hard to see in a menu. */
const CHOICE_TITLES: Record<string, string> = { ".": "Point", ",": "Comma" };

/** For the flags whose form is hard to guess. */
const EXAMPLES: Record<string, string> = {
  axes: "zyx",
  spacing: "2 × 0.5 × 0.5",
  columns: "id,x,y,z",
  format: "tif",
  unit: "µm",
};

/** Lengths that are declared as plain numbers, since a cloud has no pixels. */
const CLOUD_LENGTHS = [
  "radius",
  "aboveGround",
  "removePlane",
  "changeRadius",
  "maxDepth",
  "tolerance",
];

function inputFor(
  name: string,
  { kind, choices = [], fallback, least = -Infinity, list }: Flag,
): HTMLElement {
  if (kind === "flag") return create("input", { name, type: "checkbox" });
  if (kind === "choice") {
    const menu = create("select", { name });
    offer(menu, [
      ["", "Not set"],
      ...choices.map(String).map((one) => [one, CHOICE_TITLES[one] ?? one]),
    ]);
    return menu;
  }
  // A phone's keypads for numbers have no minus, no letters and no space.
  const isPlainNumber = least >= 0 && choices.length === 0 && !list;
  const inputMode = !isPlainNumber ? "text" : kind === "whole" ? "numeric" : "decimal";
  const placeholder = fallback === undefined ? (EXAMPLES[name] ?? "not set") : toJson(fallback);
  return create("input", { name, inputMode, placeholder });
}

export function fieldFor(name: string, flag: Flag): HTMLLabelElement {
  const [title, input] = [titleOf(name), inputFor(name, flag)];
  if (flag.kind !== "length" && !CLOUD_LENGTHS.includes(name))
    return create("label", { title: helpOf(flag) }, `${title} `, input);
  input.ariaLabel = title;
  const unit = create("select", {
    name: `${name}Unit`,
    className: "unit",
    ariaLabel: `Unit of ${title}`,
  });
  return create("label", { title: helpOf(flag) }, `${title} `, input, unit);
}
