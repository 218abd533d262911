// The licences of the libraries that went into a bundle.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** This file of the package is itself a bundle, of these libraries. */
export const GLTF_BUNDLE = "dist/io/codecs/gltf.js";
const IN_GLTF_BUNDLE = ["node_modules/@gltf-transform/core", "node_modules/property-graph"];

function licenseOf(folder) {
  const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^(licen[cs]e|copying)/i.test(entry));
  return `${name} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
}

export function noticesFor(inputs) {
  const folders = inputs
    .flatMap((path) => (path.endsWith(GLTF_BUNDLE) ? IN_GLTF_BUNDLE : path))
    .map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  const libraries = [...new Set(folders.filter((folder) => folder && !/^[^/]{2,}:/.test(folder)))];
  return libraries
    .sort()
    .map(licenseOf)
    .join(`\n${"-".repeat(80)}\n`);
}
