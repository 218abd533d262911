import type { CloudSettings } from "../../protocol.js";
import { asArgument, commandLine, type Download, type Recipe, stemOf } from "../command.js";
import type { OpenCloud } from "../state/file.js";

/** A result is saved in its input's format where that can take one more attribute. */
const KEPT_FORMATS = ["las", "laz", "pcd", "csv", "xyz"];

export function cloudRecipe(file: OpenCloud, settings: CloudSettings): Recipe {
  const { path } = file.source;
  const { format, reading } = file.facts;
  const { removal, radius, minPoints, minSize } = settings;
  const stem = asArgument(stemOf(path));
  const clustersAs = (id: string, title: string, extension: string): Download => ({
    id,
    title,
    name: `${stem}-clusters.${extension}`,
    make: () => file.ask((session) => session.resultFile(extension)),
  });
  const clusters = clustersAs(
    "save-result",
    "Clusters",
    KEPT_FORMATS.includes(format) ? format : "ply",
  );
  const table = {
    id: "save-table",
    title: "Table",
    name: `${stem}-table.csv`,
    make: () => file.ask((session) => session.tableFile(asArgument(path))),
  };
  const line = commandLine("cluster", path, {
    ...reading,
    "above-ground": removal?.of === "ground" && removal.reach,
    "remove-plane": removal?.of === "plane" && removal.reach,
    radius,
    "min-points": minPoints > 1 && minPoints,
    "min-size": minSize > 1 && minSize,
    o: clusters.name,
    table: table.name,
  });
  const laz = format === "laz" ? [] : [clustersAs("save-laz", "As LAZ", "laz")];
  return { lines: [line], downloads: [clusters, ...laz, table] };
}
