// The types of vicinal/gpu for TypeScript 5. Later versions know WebGPU, and would clash with these.
/// <reference types="@webgpu/types" preserve="true" />
export * from "./gpu.js";
