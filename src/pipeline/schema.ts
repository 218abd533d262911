// The JSON Schema of a pipeline file, which follows from the declarations of the steps.
import type { Declarations, Option, OptionKind } from "../core/declarations.js";
import { LINK_OPTIONS, MOST_STEPS, STEPS, VERSION } from "./check.js";
import { helpOf } from "./describe.js";

function schemaOf(option: Option): object {
  const { kind, choices, list, least = -Infinity, most = Infinity } = option;
  const bounds = {
    ...(least > -Infinity && { minimum: least }),
    ...(most < Infinity && { maximum: most }),
  };
  const asText = {
    type: "string",
    pattern: `^[-+]?([0-9.e+-]+${kind === "length" ? "( ?px)?" : ""}|Infinity)$`,
  };
  const number = { anyOf: [{ type: kind === "whole" ? "integer" : "number", ...bounds }, asText] };
  const pair = {
    type: "array",
    items: { anyOf: [number, { type: "null" }] },
    minItems: 2,
    maxItems: 2,
  };
  const forms: Partial<Record<OptionKind, object>> = {
    ...{ whole: number, number, length: number, value: number },
    flag: { type: "boolean" },
    range: { anyOf: [pair, { type: "string", pattern: ":" }] },
    pairs: { type: "array", items: pair },
  };
  const own = forms[kind] ?? { type: "string", minLength: 1 };
  const one =
    kind === "choice" ? { enum: choices } : choices ? { anyOf: [own, { enum: choices }] } : own;
  const many = { type: "array", items: one };
  return list === "always" ? many : list ? { anyOf: [one, many] } : one;
}

/** The JSON Schema of a pipeline file. The build writes it into the package. */
export function pipelineSchema(): object {
  const steps = Object.entries(STEPS).map(([name, { summary, options }]) => {
    const declared = Object.entries({ ...LINK_OPTIONS, ...options } as Declarations);
    const properties = declared.map(([key, option]) => [
      key,
      { ...schemaOf(option), description: helpOf(option), default: option.fallback },
    ]);
    return {
      description: summary,
      type: "object",
      properties: { step: { const: name }, ...Object.fromEntries(properties) } as object,
      required: ["step", ...declared.flatMap(([key, { isRequired }]) => (isRequired ? [key] : []))],
      additionalProperties: false,
    };
  });
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "A vicinal pipeline",
    type: "object",
    properties: {
      $schema: { type: "string" },
      version: { const: VERSION },
      steps: { type: "array", minItems: 1, maxItems: MOST_STEPS, items: { oneOf: steps } },
    },
    required: ["version", "steps"],
    additionalProperties: false,
  };
}
