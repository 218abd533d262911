// The job that the settings describe, as commands. Their presets make the pipeline that the page runs
// and saves, so it cannot differ from the command lines that the page shows.
import type { ReadStepOptions } from "#internal/pipeline/steps/read.js";
import { capitalised } from "#internal/pipeline/text.js";
import type { Given } from "#internal/presets/flags.js";
import type { CloudFacts, GridFacts, Reading, Settings } from "../protocol.js";
import type { Command, Download, Job } from "./commands.js";
import { GRID_VIEWS } from "./views.js";

/** A grid's result is saved in its input's format where that keeps more than TIFF does. */
const GRID_EXTENSIONS: Record<string, string> = {
  nifti: "nii.gz",
  dicom: "nii.gz",
  nrrd: "nrrd",
  metaimage: "mha",
  mrc: "mrc",
  npy: "npy",
};

/** A cloud's result is saved in its input's format where that can take one more attribute. */
const CLOUD_FORMATS = ["las", "laz", "pcd", "csv", "xyz"];

/** A Zarr store's level is part of the input's path, and has no flag. */
export function readingFlags(reading: Reading): ReadStepOptions {
  return { ...reading, level: undefined } as Reading;
}

export function inputPath(path: string, { level }: Reading): string {
  return level === undefined ? path : `${path}/${level}`;
}

/** Starts the names of the results, and tells apart those of a file's channels, time points and series. */
function stemFor({ series, channel, frame }: Reading): string {
  const chosen = Object.entries({ s: series, c: channel, t: frame });
  const parts = chosen.flatMap(([letter, at]) => (typeof at === "number" ? `-${letter}${at}` : []));
  return `{name}${parts.join("")}`;
}

const gridExtension = (format: string): string => GRID_EXTENSIONS[format] ?? "tif";

/** The passes that take the steps of the voxels out of a surface. */
const MESH_SMOOTHING = 10;

function gridJob(settings: Settings, facts: GridFacts): Job {
  const { format, shape, isPhotograph } = facts;
  const [view, reading] = [GRID_VIEWS[settings.view], readingFlags(facts.reading)];
  const [stem, isImage] = [stemFor(reading), shape.length === 2];
  const pathOf = (name: string): string => `${stem}-${name}.${gridExtension(format)}`;
  const shown = pathOf(view.result);
  const table = `${stem}-${view.noun ? view.result : "table"}.csv`;
  const polygons = `${stem}-${view.noun ? view.result : "outlines"}.geojson`;
  const outlines = isImage && view.painting === "edges" ? polygons : undefined;
  const output =
    settings.command === "measure" ? undefined : view.command ? pathOf("labels") : shown;
  const flags = { ...reading, ...settings.flags, ...view.flags, outlines, output, table };
  const first: Command = { name: settings.command, flags };

  // Not every format holds a spacing, and the commands refuse a photograph that has no threshold.
  const passedOn = output
    ? { spacing: reading.spacing, unit: reading.unit }
    : { ...reading, threshold: isPhotograph ? 0 : undefined };
  const then = (name: Command["name"], own: Given): Command[] => [
    first,
    { name, input: output, flags: { ...passedOn, ...own } },
  ];
  const surfaces = ["glb", "stl"].map((ending): Download => {
    const path = `${stem}-surfaces.${ending}`;
    const commands = then("mesh", { smoothMesh: MESH_SMOOTHING, output: path });
    return { id: `save-${ending}`, title: ending.toUpperCase(), path, commands };
  });
  const branches = view.command === "skeleton" ? `${stem}-branches.csv` : undefined;
  const isMesh = view.command === "mesh";
  const commands = isMesh
    ? surfaces[0].commands!
    : view.command
      ? then(view.command, { output: shown, table: branches })
      : [first];

  const downloads: Download[] = [];
  if (output ?? (view.command && !isMesh))
    downloads.push({ id: "save-result", title: capitalised(view.result), path: shown });
  if (!output && settings.edits) {
    const path = pathOf("corrected");
    const saving: Command = { name: "corrected", flags: { ...reading, output: path } };
    downloads.push({ id: "save-corrected", title: "Labels", path, commands: [saving] });
  }
  downloads.push({ id: "save-table", title: "Table", path: table });
  if (branches) downloads.push({ id: "save-branches", title: "Branches", path: branches });
  const outlining = [{ ...first, flags: { ...flags, outlines: polygons } }];
  if (!isImage) downloads.push(...surfaces);
  else
    downloads.push({ id: "save-outlines", title: "Outlines", path: polygons, commands: outlining });
  return { commands, downloads, edits: settings.edits };
}

/** Follows the objects through all time points. */
export function trackingJob({ flags, edits }: Settings, facts: GridFacts, own: Given): Job {
  const reading = readingFlags({ ...facts.reading, frame: "all" });
  const stem = `${stemFor(reading)}-tracks`;
  const outputs = {
    output: `${stem}-{frame}.${gridExtension(facts.format)}`,
    preview: `${stem}.png`,
    tracks: `${stem}.txt`,
    table: `${stem}.csv`,
  };
  const all = { ...reading, ...flags, track: true, ...own, ...outputs };
  return { commands: [{ name: "label", flags: all }], downloads: [], edits };
}

/** Lays the cloud onto the second file, unless it is to stay, and measures how far it lies from that. */
function comparing(
  { path: other, isMesh, alignment, flags }: NonNullable<Settings["comparison"]>,
  reading: Reading,
  ending: string,
): Command[] {
  const aligned = alignment ? `{name}-aligned.${ending}` : undefined;
  const { changeRadius: radius, ...rest } = flags;
  const output = `{name}-${isMesh ? "deviation" : "change"}.${ending}`;
  const measuring: Command = {
    name: isMesh ? "compare" : "change",
    ...{ input: aligned, other },
    flags: { ...(!aligned && reading), radius, ...rest, output },
  };
  if (!aligned) return [measuring];
  const global = alignment === "global" || undefined;
  return [{ name: "align", other, flags: { ...reading, global, output: aligned } }, measuring];
}

/** The points that a cloud's downloads hold: all, those of any cluster, or those of this one. */
export type Subset = "all" | "clustered" | number;

function cloudJob(
  { flags, comparison }: Settings,
  { format, reading }: CloudFacts,
  subset: Subset,
): Job {
  const ending = CLOUD_FORMATS.includes(format) ? format : "ply";
  const [output, table] = [`{name}-clusters.${ending}`, "{name}-table.csv"];
  const clustering = (more?: Given): Command => ({
    name: "cluster",
    flags: { ...reading, ...flags, output, table, ...more },
  });
  const points = (id: string, title: string, ending: string): Download => {
    const name = { all: "clusters", clustered: "clustered" }[subset] ?? `cluster-${subset}`;
    const path = `{name}-${name}.${ending}`;
    const where = subset === "clustered" ? "cluster > 0" : `cluster == ${subset}`;
    const choosing: Command = { name: "convert", input: output, flags: { where, output: path } };
    const commands = subset === "all" ? [clustering({ output: path })] : [clustering(), choosing];
    return { id, title, path, commands };
  };
  const [outlines, terrain] = ["{name}-footprints.geojson", "{name}-terrain.tif"];
  const downloads: Download[] = [
    points("save-result", "Points", ending),
    ...(format === "laz" ? [] : [points("save-laz", "As LAZ", "laz")]),
    { id: "save-table", title: "Table", path: table },
    {
      id: "save-outlines",
      title: "Footprints",
      path: outlines,
      commands: [clustering({ outlines })],
    },
    {
      id: "save-terrain",
      title: "Terrain",
      path: terrain,
      commands: [{ name: "ground", flags: { ...reading, terrain } }],
    },
  ];
  if (!comparison) return { commands: [clustering()], downloads };
  const commands = [clustering(), ...comparing(comparison, reading, ending)];
  const path = commands.at(-1)!.flags.output as string;
  const compared = {
    id: "save-comparison",
    title: comparison.isMesh ? "Deviation" : "Change",
    path,
  };
  return { commands, downloads: [compared, ...downloads] };
}

export function jobOf(
  settings: Settings,
  facts: GridFacts | CloudFacts,
  subset: Subset = "all",
): Job {
  return facts.kind === "grid" ? gridJob(settings, facts) : cloudJob(settings, facts, subset);
}
