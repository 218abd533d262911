// What the table's tests of handles and of splitting share.
import { ROWS } from "./table.js";

export const GPU_ROWS = ROWS.filter(({ cpuOnly }) => !cpuOnly);

async function uploadIfData(gpu, value) {
  if (value?.indices) return { ...value, positions: await gpu.uploadPoints(value.positions) };
  if (value?.[0]?.shape) return Promise.all(value.map((frame) => gpu.upload(frame)));
  if (value?.shape) return gpu.upload(value);
  const isCloud = value?.positions || value instanceof Float32Array;
  return isCloud ? gpu.uploadPoints(value) : value;
}

/** A case with a handle in place of each grid and each cloud, among its options too. */
export async function uploadCase(gpu, given) {
  const [inputs, options] = [[], {}];
  for (const input of given.inputs) inputs.push(await uploadIfData(gpu, input));
  for (const name in given.options) options[name] = await uploadIfData(gpu, given.options[name]);
  return { inputs, options };
}
