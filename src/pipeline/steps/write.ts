import { choice, described, required, text } from "../../core/declarations.js";
import { invalid, invalidOption } from "../../core/errors.js";
import { formatOf } from "../../io/formats.js";
import { WRITE_CLOUD_OPTIONS, WRITE_GRID_OPTIONS } from "../../io/options.js";
import type { WriteGridOptions } from "../../io/types.js";
import { lineageText } from "../../ops/track/lineage.js";
import { cloudToWrite, pairBatches, pairGrid } from "../cloud-output.js";
import type { Output } from "../job-files.js";
import { FORMATS, isFolderName } from "../paths.js";
import { geometryToWrite } from "../placement.js";
import { defineStep } from "../step.js";
import { CLOUDS, GRIDS, type Kind, nounsOf } from "../values.js";

export const GRID_WRITING = {
  ...WRITE_GRID_OPTIONS,
  compression: described(
    choice("none", "deflate", "zstd"),
    "Of a TIFF, none (the default) or deflate. Of chunks, zstd (the default) or none.",
  ),
};

export const TILE_WRITING = {
  tileFormat: described(choice("las", "laz"), "Writes a folder of tiles, in this format."),
};

function checkSuits(kind: Kind, options: Record<string, unknown>): void {
  const path = options.path as string;
  const [accepts, endings] = options.tileFormat
    ? [isFolderName, "a folder's name for a folder of tiles"]
    : FORMATS[kind];
  if (!accepts(path)) throw invalidOption("path", `cannot write ${path}: use ${endings}`);
  const [isGrid, isCloud] = [GRIDS, CLOUDS].map(
    (kinds) => kind === "file" || (kinds as readonly Kind[]).includes(kind),
  );
  for (const name of Object.keys(options)) {
    if (name in GRID_WRITING && !isGrid)
      throw invalidOption(name, `is for grids, but this is ${nounsOf([kind])}`);
    if (name in { ...WRITE_CLOUD_OPTIONS, ...TILE_WRITING } && !isCloud)
      throw invalidOption(name, `is for clouds, but this is ${nounsOf([kind])}`);
  }
  if (options.compression === "deflate" && formatOf(path)?.name !== "tiff") {
    throw invalidOption("compression", "deflate is for an output that ends in .tif");
  }
}

export const write = defineStep({
  summary: "Writes a result, and passes it on",
  options: {
    path: described(
      required(text()),
      "The file to write, whose ending picks the format. It may hold {name} and {frame}.",
    ),
    ...GRID_WRITING,
    ...WRITE_CLOUD_OPTIONS,
    ...TILE_WRITING,
  },
  takes: Object.keys(FORMATS) as Kind[],
  gives: "same",
  isPointwise: true,
  check: (options, { kind }) => checkSuits(kind, options),
  async run(value, { path, ...options }, run) {
    const { files } = run;
    const give = (output: Output): void => files.write(path, output);
    if (value.kind === "grid") {
      checkSuits("grid", { path, ...options });
      give({
        kind: "grid",
        grid: { ...(await run.toHost(value)), ...geometryToWrite(value) },
        options: options as WriteGridOptions,
      });
    } else if (value.kind === "cloud") {
      if (run.expected.kind === "file" && !FORMATS.cloud[0](path)) {
        throw invalid(
          (name) =>
            `${path} is for grids, but this reads as a cloud: give ${name("grid")} if it is none, or use rasterize`,
        );
      }
      checkSuits("cloud", { path, ...options });
      if (options.tileFormat)
        throw invalidOption("tileFormat", "is for a folder of tiles, but this is one file");
      const cloud = cloudToWrite(value, files.pathOf(path), options, run);
      if (formatOf(path)!.writes.includes("cloud")) give({ kind: "cloud", cloud, options });
      else give({ kind: "mesh", mesh: cloud, options: { localOrigin: options.localOrigin } });
    } else if (value.kind === "lines") {
      const { linesToWrite } = await import("../line-output.js");
      give({ kind: "bytes", parts: linesToWrite(value, path, run) });
    } else if (value.kind === "lineage") give({ kind: "bytes", parts: lineageText(value.tracks) });
    else if (value.kind === "network") give({ kind: "rows", batches: [value.columns] });
    else if (value.kind !== "pairs") give(value);
    else if (formatOf(path)!.name === "csv")
      give({ kind: "rows", batches: pairBatches(value.pairs) });
    else give({ kind: "grid", grid: pairGrid(value.pairs), options: {} });
    return value;
  },
});
