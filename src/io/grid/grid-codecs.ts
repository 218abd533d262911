// The code of each format of images and volumes, which is loaded when it is first needed.
import type { CodecTable } from "../formats.js";

export const GRID_CODECS: CodecTable = {
  dicom: () => import("../formats/dicom/index.js"),
  png: () => import("../formats/png/index.js"),
  jpeg: () => import("../formats/jpeg.js"),
  tiff: () => import("../formats/tiff/index.js"),
  nifti: () => import("../formats/nifti.js"),
  nrrd: () => import("../formats/nrrd.js"),
  metaimage: () => import("../formats/metaimage.js"),
  mrc: () => import("../formats/mrc/index.js"),
  bmp: () => import("../formats/bmp.js"),
  npy: () => import("../formats/npy.js"),
};
