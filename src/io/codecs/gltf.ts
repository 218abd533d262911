// The parts of the glTF library that reading GLB files needs. The build replaces this module's output with a
// bundle of them (scripts/bundle-gltf.js), because the whole library imports modules of Node.
export {
  type Document,
  type GLTF,
  Logger,
  type Node,
  Primitive,
  WebIO,
} from "@gltf-transform/core";
