import type { Grid, Outlines } from "vicinal";
import type { CloudFile, GridFile, TableColumns } from "vicinal/io";
import { runPipeline } from "vicinal/pipeline";

declare const image: Grid;

const { result, named } = await runPipeline(
  {
    version: 1,
    steps: [
      { step: "smooth", sigma: "2px" },
      { step: "threshold", range: [5, null] },
      { step: "label", minSize: 20, as: "cells" },
      { step: "outlines", as: "polygons" },
      { step: "measure", of: "cells", shapes: true },
      { step: "write", path: "cells.csv" },
    ],
  },
  image,
);
export const found: [TableColumns, GridFile, Outlines] = [result, named.cells, named.polygons];
// @ts-expect-error No step has this name.
void named.nuclei;
// @ts-expect-error A table is no cloud.
export const cloud: CloudFile = result;

// @ts-expect-error The step needs sigma.
await runPipeline({ version: 1, steps: [{ step: "smooth" }] }, image);
// @ts-expect-error There is no such method.
await runPipeline({ version: 1, steps: [{ step: "threshold", method: "mean" }] }, image);
