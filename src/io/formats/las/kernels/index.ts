// LAZ's compression. Each function that starts with `code` serves both ways: it writes the value that
// it is given, or ignores that and reads one, and returns the value. So the two cannot drift apart.
export * from "./uniforms";
export { codeChunk } from "./chunk";
export { codeChunkTable } from "./chunk-table";
export { moveColumns } from "./columns";
