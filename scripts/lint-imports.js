// ESLint rules for what may import what. Imports of types count like any other.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import typescript from "typescript";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

const fromRoot = (path) => relative(ROOT, path).replaceAll(sep, "/");

function resolved(file, specifier) {
  const path = join(dirname(file), specifier);
  return /\.(wgsl|json)$/.test(path) ? path : `${path.replace(/\.js$/, "")}.ts`;
}

/** A rule's listeners, which call `check` with the string of each import and re-export. */
function forEachImport(check) {
  const visit = ({ source }) => typeof source?.value === "string" && check(source);
  const kinds = ["ImportDeclaration", "ImportExpression", "ExportNamedDeclaration"];
  return Object.fromEntries([...kinds, "ExportAllDeclaration"].map((kind) => [kind, visit]));
}

/** The option maps each folder to the folders and files that it may import from, beside its own. */
const layers = {
  meta: { schema: [{ type: "object" }] },
  create(context) {
    const [table] = context.options;
    const holds = (folder, path) => path === folder || path.startsWith(`${folder}/`);
    const file = fromRoot(context.filename);
    // An operation's steps lie beside it, but belong to the pipelines.
    const folderOf = (path) => (/^src\/ops\/[^/]+\/step\.ts$/.test(path) ? "src/pipeline" : path);
    const own = Object.keys(table).findLast((folder) => holds(folder, folderOf(file)));
    return forEachImport((node) => {
      if (!own) return context.report({ node, message: "Give this folder a row in LAYERS." });
      if (!node.value.startsWith(".")) return;
      const target = fromRoot(resolved(context.filename, node.value));
      if ([own, ...table[own]].some((folder) => holds(folder, folderOf(target)))) return;
      const allowed = table[own].join(", ") || "itself and packages";
      context.report({ node, message: `${own} may import only from ${allowed}.` });
    });
  },
};

const importsByFile = new Map();

function importsOf(file) {
  if (!importsByFile.has(file)) {
    const { importedFiles } = typescript.preProcessFile(
      existsSync(file) ? readFileSync(file, "utf8") : "",
    );
    const own = importedFiles.filter(({ fileName }) => fileName.startsWith("."));
    importsByFile.set(
      file,
      own.map(({ fileName }) => resolved(file, fileName)),
    );
  }
  return importsByFile.get(file);
}

/** The files by which `from` leads to `to`, if it does. */
function wayBetween(from, to, seen = new Set()) {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const next of importsOf(from)) {
    const way = wayBetween(next, to, seen);
    if (way) return [from, ...way];
  }
  return undefined;
}

const noCircles = {
  create: (context) =>
    forEachImport((node) => {
      if (!node.value.startsWith(".")) return;
      const way = wayBetween(resolved(context.filename, node.value), context.filename);
      if (way) context.report({ node, message: `A circle: ${way.map(fromRoot).join(" → ")}` });
    }),
};

export const imports = { rules: { layers, "no-circles": noCircles } };
