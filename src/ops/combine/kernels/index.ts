export { bounds, cells, cellShift, cellType } from "../../../cpu/kernels/pack";
export { keepsInside, keepsNan } from "../../../cpu/kernels/pack";
export * from "./uniforms";
export { keepForeground } from "./keep";
