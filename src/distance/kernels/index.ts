export { bounds, cells, cellShift, cellType, keepsInside, keepsNan } from "../../cpu/kernels/pack";
export * from "./uniforms";
export { indexColumns, packChanges, packMask } from "./columns";
export { transformLayers } from "./layers";
export { seedLine, takeRoots, transformPencil } from "./pencil";
