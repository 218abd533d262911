import { VicinalError } from "../core/errors.js";

/** Dawn aborts the process if this is garbage-collected while a device lives, so it is never let go. */
let instance: GPU | undefined;

export async function webGpu(): Promise<GPU> {
  const dawn = await import("webgpu").catch((cause: unknown) => {
    throw new VicinalError(
      "no-gpu",
      "the optional package webgpu did not load: run `npm install webgpu`, or use the CPU",
      { cause },
    );
  });
  return (instance ??= dawn.create([]));
}
