import type { TypedArray } from "../../core/dtype.js";

export function copyValues({ from, to }: { from: TypedArray; to: TypedArray }): void {
  if (typeof from[0] === "bigint")
    for (let at = 0; at < from.length; at++) to[at] = Number(from[at]);
  else to.set(from as never);
}
