// vicinal/chunked: volumes and surveys beyond memory, with the answers that memory would give.
export { type ChunkedClusterOptions, cluster } from "./cluster/calls.js";
export * from "./distance/calls.js";
export * from "./filter/calls.js";
export * from "./filter/prepared.js";
export * from "./label/calls.js";
export * from "./measure/calls.js";
export { type MachineOptions, type RunOptions } from "./options.js";
export { memoryBudget } from "../node/memory.js";
export { runWorker, type WorkerOptions } from "./queue/worker.js";
export * from "./tiles/calls.js";
export type { ChunkedClusters, ChunkedGround, ChunkedRaster } from "./types.js";
