// Takes planes out of a cloud one after another. An engine finds each, and takes its points away.
import type { Plane } from "../fit-plane/plan.js";
import type { FittedPlanes, PlanesPlan } from "./plan.js";

export interface PlaneTaker {
  /** The largest plane of the points that are left, if they have one. */
  find(): Promise<Plane | undefined>;
  /** Gives this label to the points that are left and lie near the plane, and counts them. */
  take(plane: Plane, label: number): Promise<number>;
}

/** `numbers` has the final label for each that was given. */
export async function takePlanes(
  taker: PlaneTaker,
  { count, minSize }: PlanesPlan,
): Promise<{ planes: FittedPlanes["planes"]; numbers: Uint32Array }> {
  const found: FittedPlanes["planes"] = [];
  for (let plane; found.length < count && (plane = await taker.find());) {
    const size = await taker.take(plane, found.length + 1);
    if (size < Math.max(minSize, 1)) break;
    found.push({ ...plane, size });
  }
  const planes = found.toSorted((a, b) => b.size - a.size);
  const numbers = Uint32Array.of(0, ...found.map((plane) => planes.indexOf(plane) + 1), 0);
  return { planes, numbers };
}
