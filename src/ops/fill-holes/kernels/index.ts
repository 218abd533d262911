export * from "./uniforms";
export { paintFillings } from "./paint";
