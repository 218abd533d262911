export { bounds, cells, cellShift, cellType } from "../../cpu/kernels/pack";
export { keepsInside, keepsNan } from "../../cpu/kernels/pack";
export * from "./uniforms";
export { countRemaining, listForeground, listRemaining } from "./lists";
export { packLevels } from "./levels";
export { markCandidates, removeCandidates } from "./rounds";
export { resetCosts, settlePixels } from "./search";
