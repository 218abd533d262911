/** Turns JPEG's full-range brightness and colour differences into red, green and blue, in place. */
export function convertToRgb(samples: Uint8Array, isPlanar: boolean): void {
  const pixels = samples.length / 3;
  const [step, apart] = isPlanar ? [1, pixels] : [3, 1];
  const clamped = new Uint8ClampedArray(samples.buffer, samples.byteOffset, samples.length);
  for (let at = 0; at < pixels * step; at += step) {
    const luma = samples[at];
    const blue = samples[at + apart] - 128;
    const red = samples[at + 2 * apart] - 128;
    clamped[at] = luma + 1.402 * red;
    clamped[at + apart] = luma - 0.344136 * blue - 0.714136 * red;
    clamped[at + 2 * apart] = luma + 1.772 * blue;
  }
}
