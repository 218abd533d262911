export * from "./uniforms";
export { moveVertices } from "./vertices";
export * from "./triangles";
export * from "./weld";
