// Makes the pictures of docs/meshes.md, by its own commands and its first page, on generated files.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeMeshInputs } from "../test/docs/mesh-inputs.js";
import { partsOf } from "../test/docs/pages.js";
import { MAIN } from "../test/support/command.js";
import { drawnBy } from "../test/support/page-examples.js";
import { ROOT } from "./prepare.js";

const folder = mkdtempSync(join(tmpdir(), "vicinal-pictures-"));
const blocksIn = (language) =>
  partsOf("docs/meshes.md", "code").flatMap(({ lang, text }) => (lang === language ? [text] : []));
try {
  await writeMeshInputs((name) => join(folder, name));
  const script = ['vicinal() { "$NODE" "$MAIN" "$@"; }', ...blocksIn("sh")].join("\n");
  const env = { ...process.env, NODE: process.execPath, MAIN };
  execFileSync("sh", ["-ec", script], { cwd: folder, env, stdio: "inherit" });
  for (const name of ["bone.png", "organs.png", "deviations.png"])
    copyFileSync(join(folder, name), join(ROOT, "docs", name));
  writeFileSync(join(ROOT, "docs/distance-field.png"), await drawnBy(blocksIn("mjs")[0], folder));
} finally {
  rmSync(folder, { recursive: true });
}
