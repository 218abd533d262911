// Checks a cloud against a mesh.
import { invalid } from "../core/errors.js";
import { rangeOnThreads } from "../cpu/arrays.js";
import { allocateForLoop, forRanges, totalOf } from "../cpu/loops.js";
import { cropped, storedPointsOf, withAttributes } from "./clouds.js";
import { meshOf } from "./meshes.js";
import type { StepRun } from "./step.js";
import { counted, rounded, withCommas } from "./text.js";
import type { CloudValue } from "./values.js";

/** Without a tolerance, the picture's scale ends at this many times the root mean square. */
const SCALE_IN_RMS = 3;

/** `outside` gets 1 above `most` and -1 below `least`. Points without a distance count for nothing. */
function sumDeviations(
  first: number,
  end: number,
  distances: Float32Array,
  least: number,
  most: number,
  outside: Int8Array,
): number[] {
  let [points, sum, squares, above, below] = [0, 0, 0, 0, 0];
  for (let at = first; at < end; at++) {
    const distance = distances[at];
    if (Number.isNaN(distance)) continue;
    points++;
    sum += Math.abs(distance);
    squares += distance * distance;
    if (distance > most) above += outside[at] = 1;
    else if (distance < least) below -= outside[at] = -1;
  }
  return [points, sum, squares, above, below];
}

function statisticsOf(
  distances: Float32Array,
  [least, most]: readonly number[],
  outside: Int8Array,
): Record<"points" | "mean" | "rms" | "min" | "max" | "above" | "below", number> {
  const sums = forRanges(distances.length, sumDeviations, distances, least, most, outside);
  const [points, sum, squares, above, below] = [0, 1, 2, 3, 4].map((place) => totalOf(sums, place));
  const [min, max] = rangeOnThreads(distances);
  return { points, mean: sum / points, rms: Math.sqrt(squares / points), min, max, above, below };
}

export async function compareWithMesh(
  input: CloudValue,
  model: CloudValue,
  tolerance: readonly number[] | undefined,
  run: StepRun,
): Promise<CloudValue> {
  if (input.dimensions === 2)
    throw invalid((name) => `the distance to a mesh needs z: leave out ${name("dimensions")}`);
  const [scan, mesh] = [cropped(input), meshOf(model, "this comparison")];
  const points = storedPointsOf(scan, run);
  const tree = await run.hostEngine.buildMeshTree(mesh, { signal: run.call.signal });
  const { distances } = await tree
    .closest(points, { signed: true, ...run.call })
    .finally(() => tree.dispose());
  const [range, outside] = [
    tolerance ?? [-Infinity, Infinity],
    allocateForLoop("int8", distances.length),
  ];
  const { above, below, ...found } = statisticsOf(distances, range, outside);
  if (found.points === 0) throw invalid(`${scan.path} has no finite point to compare`);
  if (!tree.closed)
    run.hint(`${model.path} is not closed, so a distance is negative behind the nearest triangle`);
  const [count, { mean, rms, min, max }] = [above + below, found];
  const verdict =
    count > 0 ? `FAIL: ${withCommas(count)} of them are outside` : "PASS: all are within";
  run.report({
    facts: {
      other: model.path,
      ...found,
      ...(tolerance && { outside: count, above, below, passed: count === 0 }),
    },
    summary:
      `${counted(found.points, "point")} lie from ${rounded(min)} to ${rounded(max)} off ${model.path}, with a mean of ${rounded(mean)} ` +
      `and an RMS of ${rounded(rms)}${tolerance ? `. ${verdict} ${tolerance.join(" to ")}` : ""}`,
  });
  const limit =
    Math.max(0, ...range.filter(Number.isFinite).map(Math.abs)) || SCALE_IN_RMS * rms || 1;
  const draw: CloudValue["draw"] = async () =>
    (await import("./mesh-preview.js")).drawDeviations(mesh, points, distances, limit, range);
  return withAttributes(scan, { distance: distances, ...(tolerance && { outside }) }, { draw });
}
