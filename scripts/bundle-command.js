// Bundles the command line into `dist/cli/main.js` and parts beside it, from the package as it was built.
// Node takes a millisecond for each module that it loads, and a small job would load 300.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { rolldown } from "rolldown";
import { noticesFor } from "./notices.js";

const FOLDER = resolve("dist/cli");
const ENTRY = join(FOLDER, "program.js");

/** The libraries that small jobs load. All others are imported from where npm puts them. */
const BUNDLED = ["commander", "fast-png", "geotiff", "pako", "papaparse"];

const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const apart = Object.keys({ ...dependencies, ...optionalDependencies }).filter(
  (name) => !BUNDLED.includes(name),
);

const isOwn = (path) => path.startsWith(dirname(FOLDER) + sep);

/** What `label` imports, most commands do. So it is one part, and not a hundred small ones. */
function startOf(graph) {
  const modules = new Set([ENTRY, resolve("dist/presets/grid/label.js")]);
  for (const id of modules)
    graph.getModuleInfo(id)?.importedIds.forEach((next) => modules.add(next));
  // The entry awaits the parts, so it must hold nothing that they import.
  modules.delete(ENTRY);
  return modules;
}

/** A module finds scripts and files from where it lay before it was bundled. */
const ownPlaces = {
  name: "own-places",
  transform(code, path) {
    if (!isOwn(path)) return null;
    const place = JSON.stringify(relative(FOLDER, path).replaceAll(sep, "/"));
    return code.replaceAll("import.meta.url", `new URL(${place}, import.meta.url).href`);
  },
};

/** One character beyond ASCII makes Node decode a whole file slowly, into a string of twice the size. */
const asciiOnly = {
  name: "ascii-only",
  generateBundle(_, parts) {
    const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    for (const part of Object.values(parts))
      part.code = part.code.replace(/[\x80-\uffff]/g, escape);
  },
};

export async function bundleCommand() {
  const bundle = await rolldown({
    input: { main: ENTRY, lane: resolve("dist/batch/lane.js") },
    platform: "node",
    resolve: { mainFields: ["module", "main"] },
    // A library's own dependencies may not be within the package's reach, so they come along.
    external: (name, importer) =>
      isOwn(importer ?? "") &&
      apart.some((library) => name === library || name.startsWith(`${library}/`)),
    plugins: [ownPlaces, asciiOnly],
    checks: { pluginTimings: false },
  });
  let start;
  const { output } = await bundle.write({
    dir: FOLDER,
    chunkFileNames: "part-[name].js",
    codeSplitting: {
      groups: [{ name: (id, graph) => ((start ??= startOf(graph)).has(id) ? "start" : null) }],
    },
    // Names and lines stay, for the sake of a stack trace.
    comments: false,
  });
  const inputs = output.flatMap(({ moduleIds }) => moduleIds.map((id) => id.replaceAll(sep, "/")));
  writeFileSync(join(FOLDER, "licenses.txt"), noticesFor(inputs));
}
