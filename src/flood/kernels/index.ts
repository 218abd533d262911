export { bounds, cells, cellShift, cellType, keepsInside, keepsNan } from "../../cpu/kernels/pack";
export * from "./uniforms";
export {
  flagCells,
  markSeeds,
  measureLengths,
  pointToSeeds,
  seedUnreached,
  startValues,
  findReach,
} from "./cells";
export { followLinks } from "./follow";
export { writeKeys } from "./keys";
export { linkCells, narrowLinks } from "./links";
export { collect, drain, sweep } from "./relax";
