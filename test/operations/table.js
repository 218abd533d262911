// The table of operations: one row for each method of an engine or a tree. CONTRIBUTING.md says how
// to write a row. The files are imported by name, so that a bundler can follow them.
import distance from "./rows/distance.js";
import finding from "./rows/finding.js";
import labelling from "./rows/labelling.js";
import measuring from "./rows/measuring.js";
import meshes from "./rows/meshes.js";
import pixels from "./rows/pixels.js";
import points from "./rows/points.js";
import skeletons from "./rows/skeletons.js";
import surveys from "./rows/surveys.js";
import trees from "./rows/trees.js";

const FAMILIES = [
  labelling,
  distance,
  finding,
  pixels,
  measuring,
  skeletons,
  points,
  surveys,
  trees,
  meshes,
];

/** The options that every operation takes, unless its row says otherwise. */
export const CALL_OPTIONS = ["signal", "onProgress", "out"];

export const ROWS = FAMILIES.flatMap(Object.entries).map(([name, row]) => ({
  name,
  method: name.replace(/^tree\./, ""),
  isTreeMethod: name.startsWith("tree."),
  callOptions: CALL_OPTIONS,
  hints: [],
  madeAnew: [],
  staysOnHost: [],
  refuses: [],
  ...row,
  cases: row.cases.flat(),
}));

export function rowNamed(name) {
  const row = ROWS.find((other) => other.name === name);
  if (!row) throw new Error(`the table of operations has no row ${name}`);
  return row;
}
