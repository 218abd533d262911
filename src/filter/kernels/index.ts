export { bounds, cells, cellShift, cellType, keepsInside, keepsNan } from "../../cpu/kernels/pack";
export * from "./uniforms";
export { findExtremes } from "./extremes";
export { countBins, sumSteps } from "./histogram";
export { reverseKeys, subtractKeys, takeMinima, writeKeys } from "./opening";
export { compareToMeans, fillGaps, readLevels, writeLevels, writeSingles } from "./levels";
export { convolveLevels, convolveSingles } from "./convolve";
