export * from "./uniforms";
export { filterTile } from "./tile";
