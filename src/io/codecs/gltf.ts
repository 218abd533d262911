// The parts of the glTF library that GLB files need. The build replaces this module's output with a
// bundle of them (scripts/bundle-gltf.js), because the whole library imports modules of Node.
export {
  Document,
  Format,
  type GLTF,
  Logger,
  type Node,
  Primitive,
  VertexLayout,
  WebIO,
} from "@gltf-transform/core";
