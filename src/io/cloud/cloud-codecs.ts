// The code of each format of point clouds and meshes, which is loaded when it is first needed.
import type { CodecTable } from "../formats.js";

export const CLOUD_CODECS: CodecTable = {
  npy: () => import("../formats/npy.js"),
  ply: () => import("../formats/ply.js"),
  stl: () => import("../formats/stl.js"),
  obj: () => import("../formats/obj.js"),
  glb: () => import("../formats/glb/index.js"),
  pcd: () => import("../formats/pcd.js"),
  las: () => import("../formats/las/index.js"),
  laz: () => import("../formats/las/index.js"),
  xyz: () => import("../formats/text/index.js"),
  pts: () => import("../formats/text/index.js"),
  csv: () => import("../formats/text/index.js"),
  kitti: () => import("../formats/kitti.js"),
};
