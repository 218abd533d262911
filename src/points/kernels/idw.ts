// Weighs the points that a query has found, as `idw/plan.ts` defines it.
import { foundAt } from "./found";
import { values } from "./uniforms";

/** The weights are relative to the nearest point's, so that none overflows. */
export function weighedMean(list: usize, count: u32): f64 {
  const least = foundAt(list, 0).squared;
  let sum: f64 = 0;
  let weights: f64 = 0;
  for (let place: u32 = 0; place < count; place++) {
    const found = foundAt(list, place);
    if (found.squared == Infinity) break;
    const weight = found.squared == least ? 1.0 : least / found.squared;
    sum += weight * load<f64>(values + 8 * found.index);
    weights += weight;
  }
  return weights > 0 ? sum / weights : NaN;
}
