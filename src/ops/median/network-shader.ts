// Adds the sorting network of a window to `take-medians.wgsl`, as straight code that stays in registers.
import { cellsIn } from "../../core/boxes.js";
import type { Triple } from "../../core/grid.js";
import type { Constants, Shader } from "../../gpu/shader.js";
import { medianNetwork } from "./network.js";
import { takeMedians } from "./shaders.generated.js";

export interface MedianPass {
  readonly shader: Shader;
  readonly constants: Constants & { readonly ROWS: number };
}

/** More rows share more work, but need more registers. */
const ROWS = 4;

/** Pipelines are kept by their shader, so each window must have only one. */
const passes = new Map<string, MedianPass>();

function buildPass(window: Triple): MedianPass {
  const { inputs, comparators, medians } = medianNetwork(window, ROWS);
  const nameOf = (wire: number): string =>
    wire < cellsIn(inputs) ? `keys[${wire}]` : `wire${wire}`;
  const lines = comparators.flatMap(({ a, b, low, high }) =>
    Object.entries({ min: low, max: high })
      .filter(([, wire]) => wire !== undefined)
      .map(([take, wire]) => `let wire${wire} = ${take}(${nameOf(a)}, ${nameOf(b)});`),
  );
  const code = [
    takeMedians.code,
    "fn networkMedians(keys: array<u32, INPUTS>) -> array<u32, ROWS> {",
    ...lines,
    `return array<u32, ROWS>(${medians.map(nameOf).join(", ")});`,
    "}",
  ].join("\n");
  const [depth, height, width] = inputs;
  const sizes = { INPUT_WIDTH: width, INPUT_HEIGHT: height, INPUT_ROWS: depth * height };
  return {
    shader: { ...takeMedians, code },
    constants: { ...sizes, INPUTS: cellsIn(inputs), NETWORK: true, ROWS },
  };
}

export function networkPass(window: Triple): MedianPass {
  const key = String(window);
  if (!passes.has(key)) passes.set(key, buildPass(window));
  return passes.get(key)!;
}
