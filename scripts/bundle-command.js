// Bundles the command line into `dist/cli/main.js` and parts beside it, from the package as it was built.
// Node takes a millisecond for each module that it loads, and a small job would load 300.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { rolldown } from "rolldown";
import { Visitor } from "rolldown/utils";
import { noticesFor } from "./notices.js";

const FOLDER = resolve("dist/cli");
const ENTRY = join(FOLDER, "start.js");

/** The libraries that small jobs load. All others are imported from where npm puts them. */
const BUNDLED = ["commander", "geotiff", "pako"];
/** Few jobs call these CommonJS libraries, though most import them. */
const SELDOM_CALLED = ["papaparse", "pako/lib/inflate.js"];

const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const apart = Object.keys({ ...dependencies, ...optionalDependencies }).filter(
  (name) => !BUNDLED.includes(name),
);

const isOwn = (path) => path.startsWith(dirname(FOLDER) + sep);

const START_OPERATIONS = ["label", "regions", "find-threshold"];
const START_FILES = [
  "cli/program.js",
  "presets/grid/label.js",
  "io/formats/text/write.js",
  "io/grid/palette.js",
  "io/codecs/jpeg-markers.js",
  ...["compression", "struct", "values"].map((name) => `io/binary/${name}.js`),
].map((path) => resolve("dist", path));

/** What `label` imports, most commands do. So it is one part, and not a hundred small ones. */
function startOf(graph) {
  const modules = new Set(START_FILES);
  for (const id of modules)
    graph.getModuleInfo(id)?.importedIds.forEach((next) => modules.add(next));
  return modules;
}

/** A dynamic import of a module in the first part would cost a further file, which only exports it again. */
const direct = {
  name: "direct",
  transform(code, path) {
    if (!isOwn(path) || path === ENTRY) return null;
    const imports = [];
    const changed = code.replace(/import\(("\.[^"]*")\)/g, (call, name) =>
      START_FILES.includes(resolve(dirname(path), JSON.parse(name)))
        ? `Promise.resolve(direct${imports.push(name)})`
        : call,
    );
    return (
      changed + imports.map((name, at) => `import * as direct${at + 1} from ${name};`).join("")
    );
  },
};

/** A module finds scripts and files from where it lay before it was bundled. */
const ownPlaces = {
  name: "own-places",
  transform(code, path) {
    if (!isOwn(path)) return null;
    const place = JSON.stringify(relative(FOLDER, path).replaceAll(sep, "/"));
    return code.replaceAll("import.meta.url", `new URL(${place}, import.meta.url).href`);
  },
};

/**
 * Each operation's CPU code is loaded by its first call, so that a job's start does not grow with
 * the number of operations.
 */
const lazyOperations = {
  name: "lazy-operations",
  transform(code, path) {
    if (path !== resolve("dist/engine/cpu-table.js")) return null;
    const lines = code.replace(
      /^export \{(.*)\} from (".*\/(.*)\/.*");$/gm,
      (line, names, from, folder) =>
        START_OPERATIONS.includes(folder)
          ? line
          : names.replace(/(\w+),?/g, `export const $1 = lazy(() => import(${from}), "$1");`),
    );
    const lazy = (load, name) => {
      let module;
      return async (...args) => (module ??= await load())[name](...args);
    };
    return `const lazy = ${lazy};\n${lines}`;
  },
};

/**
 * Node's own modules, and the libraries that are seldom called, are loaded by their first use. An import
 * would load each at once, with all that its getters load.
 */
const lazyModules = {
  name: "lazy-modules",
  resolveId: (name, importer) =>
    (name.startsWith("node:") || SELDOM_CALLED.includes(name)) && !importer?.startsWith("\0")
      ? `\0lazy-${name}.cjs`
      : null,
  load(id) {
    const [, name] = /^\0lazy-(.*)\.cjs$/.exec(id) ?? [];
    if (!name) return null;
    // The bundler copies a module's own properties, so these are inherited.
    return `let loaded;
      const get = (_, key) => (key === "__esModule" ? false : (loaded ??= require("${name}"))[key]);
      module.exports = Object.create(new Proxy({}, { get }));`;
  },
};

/**
 * V8 makes a new hidden class at every run of `{ ...a, b }`, which defeats the caches of all code that
 * reads the copy. `Object.assign` reuses them. The two differ only for a key `__proto__`, such as a
 * user's column, so the entries remove that property's setter.
 */
const stableShapes = {
  name: "stable-shapes",
  renderChunk(code, { isEntry }) {
    const edits = [];
    new Visitor({
      ObjectExpression({ start, end, properties }) {
        const isSpread = (at) => properties[at]?.type === "SpreadElement";
        if (!properties.some((own, at) => isSpread(at))) return;
        if (properties.some(({ kind }) => kind === "get" || kind === "set")) return;
        edits.push([start, 1, `Object.assign(${isSpread(0) ? "{}," : ""}`], [end - 1, 1, ")"]);
        for (const [at, own] of properties.entries()) {
          if (isSpread(at)) edits.push([own.start, "...".length, ""]);
          else {
            if (at === 0 || isSpread(at - 1)) edits.push([own.start, 0, "{"]);
            if (at === properties.length - 1 || isSpread(at + 1)) edits.push([own.end, 0, "}"]);
          }
        }
      },
    }).visit(this.parse(code));
    if (isEntry)
      edits.push([/^(#!.*\n)?/.exec(code)[0].length, 0, "delete Object.prototype.__proto__;"]);
    edits.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    let [changed, done] = ["", 0];
    for (const [at, length, text] of edits)
      [changed, done] = [changed + code.slice(done, at) + text, at + length];
    return changed + code.slice(done);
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
      SELDOM_CALLED.includes(name)
        ? importer.startsWith("\0")
        : isOwn(importer ?? "") &&
          apart.some((library) => name === library || name.startsWith(`${library}/`)),
    plugins: [lazyOperations, lazyModules, direct, ownPlaces, stableShapes, asciiOnly],
    checks: { pluginTimings: false, ineffectiveDynamicImport: false },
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
