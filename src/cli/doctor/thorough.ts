// Holds every operation of an engine against the CPU engine on one thread.
import { type Engine, openCpu } from "vicinal";
import { everyCall } from "./calls.js";

/** Their grids feed further steps, and are the same bit for bit. */
const EXACT = /istance|voronoi|smooth|thickness|rasterize|skeletonize/;
/** Of a value, or of 1. It covers the widest bound of the manual, which is that of normals. */
const TOLERANCE = 1e-3;

/** Where two results first differ. Whole numbers must be equal. */
export function differenceOf(
  found: unknown,
  expected: unknown,
  tolerance: number,
  path = "result",
): string | undefined {
  if (typeof expected !== "object" || expected === null) {
    const gap = Math.abs(Number(found) - Number(expected));
    const isNear =
      typeof expected === "number" &&
      gap <= tolerance * Math.max(Math.abs(expected), 1) &&
      gap < Infinity;
    return Object.is(found, expected) || isNear
      ? undefined
      : `${path} is ${found}, not ${expected}`;
  }
  const [own, parts] = [Object(found), expected as Record<string, unknown>];
  const isList = Array.isArray(expected) || ArrayBuffer.isView(expected);
  if (isList && own.length !== parts.length)
    return `${path} has ${own.length} values, not ${parts.length}`;
  const isWhole = ArrayBuffer.isView(expected) && !expected.constructor.name.startsWith("Float");
  const keys = ArrayBuffer.isView(expected) ? (expected as Uint8Array).keys() : Object.keys(parts);
  for (const key of keys) {
    if (own[key] === parts[key]) continue;
    const isCount = isWhole || (typeof key === "string" && Number.isInteger(parts[key]));
    const difference = differenceOf(
      own[key],
      parts[key],
      isCount ? 0 : tolerance,
      `${path}.${key}`,
    );
    if (difference) return difference;
  }
  return undefined;
}

/** "ok", or what went wrong, for each operation. Any error is a finding, and the rest go on. */
export async function thoroughTest(
  engine: Engine,
  onStart: (name: string, fraction: number) => void,
): Promise<Record<string, string>> {
  const reference = await openCpu({ threads: 1 });
  const results: Record<string, string> = {};
  const calls = Object.entries(everyCall());
  for (const [at, [name, call]] of calls.entries()) {
    onStart(name, at / calls.length);
    const expected = await call(reference);
    results[name] = await call(engine).then(
      (found) => {
        const difference = differenceOf(found, expected, EXACT.test(name) ? 0 : TOLERANCE);
        return difference ? `wrong answer: ${difference}` : "ok";
      },
      (error: Error) => `failed: ${error.message}`,
    );
  }
  reference.dispose();
  return results;
}
