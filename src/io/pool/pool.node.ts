export { compress } from "./compress.node.js";
export { acquirePool } from "./threads.node.js";
