// Bundles the browser page into static files in `dist/viewer`, from the package as it was built.
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const FOLDER = "dist/viewer";

function licenseOf(folder) {
  const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^(licen[cs]e|copying)/i.test(entry));
  return `${name} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
}

/** The notices of the libraries that went into the bundle. */
function noticesFor(inputs) {
  const folders = inputs.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  const libraries = [...new Set(folders.filter((folder) => folder && !folder.includes(":")))];
  return libraries
    .sort()
    .map(licenseOf)
    .join(`\n${"-".repeat(80)}\n`);
}

export async function buildViewer() {
  rmSync(FOLDER, { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: {
      page: "viewer/page/main.ts",
      worker: "viewer/worker/main.ts",
      samples: "viewer/samples.ts",
      style: "viewer/style.css",
    },
    outdir: FOLDER,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    minify: true,
    metafile: true,
    loader: { ".wgsl": "text" },
    logLevel: "warning",
  });
  for (const name of ["index.html", "icon.svg", "input.json"]) {
    copyFileSync(join("viewer", name), join(FOLDER, name));
  }
  writeFileSync(join(FOLDER, "licenses.txt"), noticesFor(Object.keys(metafile.inputs)));
}
