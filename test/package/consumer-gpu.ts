// A user's program on the GPU, which is compiled and run where the package is installed.
import { type GpuGrid, openGpu } from "vicinal/gpu";
import { readGrid } from "vicinal/node";

using gpu = await openGpu();
const labels: GpuGrid = (await gpu.label(await gpu.upload(await readGrid("cells.png")))).labels;
const buffer: GPUBuffer = labels.buffer;
console.log(buffer.mapState, (await gpu.download(labels)).data.join(""));
