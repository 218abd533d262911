export { bounds, cells, cellShift, cellType, keepsInside, keepsNan } from "../../cpu/kernels/pack";
export * from "./uniforms";
export { gatherValues, packRuns } from "./runs";
export { mergeBand, mergeSeams } from "./merge";
export {
  listValues,
  numberComponents,
  relabelBand,
  sizeBand,
  startComponents,
  sumIntoRoots,
} from "./number";
export { eraseSlab, fillSlab, paintSlab, preparePaint } from "./paint";
export { tabulateBand } from "./table";
export { listFirsts, sampleLabels } from "./outline";
