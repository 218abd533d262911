// The job that the settings describe, as commands. Their presets make the pipeline that the page runs
// and saves, so it cannot differ from the command lines that the page shows.
import { capitalised } from "#internal/pipeline/text.js";
import { Chain } from "#internal/presets/chain.js";
import { cluster } from "#internal/presets/cloud/cluster.js";
import type { Given } from "#internal/presets/flags.js";
import { distance } from "#internal/presets/grid/distance.js";
import { label } from "#internal/presets/grid/label.js";
import { measure } from "#internal/presets/grid/measure.js";
import { thickness } from "#internal/presets/grid/thickness.js";
import type { CloudFacts, GridFacts, Settings } from "../protocol.js";
import { GRID_VIEWS } from "./views.js";

const PRESETS = { label, measure, distance, thickness, cluster };

export interface Command {
  name: keyof typeof PRESETS;
  flags: Given;
  /** An earlier command's output, which this one reads in place of the file. */
  input?: string;
}

export interface Download {
  /** Of its button. */
  id: string;
  title: string;
  path: string;
  /** The flag of the first command that writes it, where the job may lack that. */
  flag?: string;
}

/** In every path, `{name}` stands for the name of the file. */
export interface Job {
  commands: Command[];
  downloads: Download[];
}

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

function gridJob(settings: Settings, { format, reading, shape, isPhotograph }: GridFacts): Job {
  const view = GRID_VIEWS[settings.view];
  const pathOf = (name: string): string => `{name}-${name}.${GRID_EXTENSIONS[format] ?? "tif"}`;
  const [shown, isImage] = [pathOf(view.result), shape.length === 2];
  const table = `{name}-${view.noun ? view.result : "table"}.csv`;
  const polygons = `{name}-${view.noun ? view.result : "outlines"}.geojson`;
  const outlines = isImage && view.painting === "edges" ? polygons : undefined;
  const output =
    settings.command === "measure" ? undefined : view.command ? pathOf("labels") : shown;

  const flags = { ...reading, ...settings.flags, ...view.flags, outlines, output, table };
  const commands: Command[] = [{ name: settings.command, flags }];
  if (view.command) {
    // Not every format holds a spacing, and the commands refuse a photograph that has no threshold.
    const own = output
      ? { spacing: reading.spacing }
      : { ...reading, threshold: isPhotograph ? 0 : undefined };
    commands.push({ name: view.command, input: output, flags: { ...own, output: shown } });
  }
  const downloads = [
    !!(output ?? view.command) && {
      id: "save-result",
      title: capitalised(view.result),
      path: shown,
    },
    { id: "save-table", title: "Table", path: table },
    isImage && { id: "save-outlines", title: "Outlines", path: polygons, flag: "outlines" },
  ];
  return { commands, downloads: downloads.filter((download) => !!download) };
}

function cloudJob({ flags }: Settings, { format, reading }: CloudFacts): Job {
  const output = `{name}-clusters.${CLOUD_FORMATS.includes(format) ? format : "ply"}`;
  const table = "{name}-table.csv";
  const downloads = [
    { id: "save-result", title: "Clusters", path: output },
    format !== "laz" && {
      id: "save-laz",
      title: "As LAZ",
      path: "{name}-clusters.laz",
      flag: "output",
    },
    { id: "save-table", title: "Table", path: table },
  ];
  return {
    commands: [{ name: "cluster", flags: { ...reading, ...flags, output, table } }],
    downloads: downloads.filter((download) => !!download),
  };
}

export function jobOf(settings: Settings, facts: GridFacts | CloudFacts): Job {
  return facts.kind === "grid" ? gridJob(settings, facts) : cloudJob(settings, facts);
}

/** The commands as one pipeline, which writes `download` too. */
export function chainOf({ commands }: Job, download?: Download): Chain {
  const more = download?.flag === undefined ? {} : { [download.flag]: download.path };
  const chains = commands.map(({ name, flags }, at) => {
    const chain = new Chain({ ...flags, ...(at === 0 && more) });
    // None of these presets has anything to wait for.
    void PRESETS[name].build(chain, chain.given, [], []);
    return chain;
  });
  return chains.reduce((first, next) => first.append(next));
}
