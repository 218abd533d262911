// The kernels that take points in the order given, with no tree.
export * from "./uniforms";
export { boundPoints } from "./bounds";
export { classifyPoints, findLowest } from "./ground";
export {
  countCells,
  dropPits,
  findSunken,
  halve,
  markObjects,
  relax,
  spread,
  takeExtremes,
} from "./terrain";
export { binPoints, finishCells, sumPoints } from "./raster";
export { flagInliers, scoreTrials, sumInliers } from "./plane";
export {
  averageVoxels,
  hashVoxels,
  matchStretch,
  matchVoxels,
  numberVoxels,
  sumStretch,
} from "./voxels";
