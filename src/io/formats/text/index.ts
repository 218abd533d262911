export { readCloud } from "./read.js";
export { writeCloud } from "./write.js";
