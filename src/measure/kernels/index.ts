export * from "./uniforms";
export { countContacts, countRims, countShapes } from "./count";
export { countOverlaps } from "./overlaps";
export { listBalls, paintBalls } from "./balls";
export { boundExcesses, searchBalls } from "./widest-ball";
export { listSurfaces } from "./list-surfaces";
export { buildTree, findNearest } from "./nearest";
