// How fast a GPU is. WebGPU does not say whether one is integrated, and they differ a hundredfold.
import type { GpuEngine } from "vicinal/gpu";

const [BUFFER_BYTES, COPIES] = [2 ** 26, 16];
const COPY_SOURCE_AND_TARGET = 4 | 8;

/** The bytes that it copies in a second within its own memory, which bounds most passes. It needs no shader. */
export async function copyRateOf({ device }: GpuEngine): Promise<number> {
  const [from, to] = [0, 1].map(() =>
    device.createBuffer({ size: BUFFER_BYTES, usage: COPY_SOURCE_AND_TARGET }),
  );
  async function millisecondsFor(copies: number): Promise<number> {
    const encoder = device.createCommandEncoder();
    for (let copy = 0; copy < copies; copy++)
      encoder.copyBufferToBuffer(from, 0, to, 0, BUFFER_BYTES);
    const start = performance.now();
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
    return performance.now() - start;
  }
  // The first use of a buffer also clears it.
  await millisecondsFor(1);
  const milliseconds = await millisecondsFor(COPIES);
  for (const buffer of [from, to]) buffer.destroy();
  return (1000 * COPIES * BUFFER_BYTES) / milliseconds;
}
