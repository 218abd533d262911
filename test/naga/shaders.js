// Compiles with naga each variant of a pass that the GPU tests have compiled with Dawn, and the page's shaders.
// `scripts/test.js` runs this last.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "../support/files.js";

const { VICINAL_DENO, VICINAL_SHADERS } = process.env;
const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

function shadersIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".wgsl"));
  return names.map((name) => join(folder, name));
}

function faultsOf(paths) {
  const flags = ["run", "--no-config", "--no-lock", "--allow-read", "--unstable-webgpu"];
  return JSON.parse(
    execFileSync(process.execPath, [VICINAL_DENO, ...flags, pathOf("compile.js"), ...paths]),
  );
}

const passes = shadersIn(pathOf("../../src")).filter(
  (path) => basename(dirname(path)) === "shaders",
);
const names = new Set(passes.map((path) => basename(path, ".wgsl")));
const passOf = (variant) => basename(variant).split(".")[0];
const variants = shadersIn(VICINAL_SHADERS).filter((variant) => names.has(passOf(variant)));

test("the GPU tests have compiled every pass", () => {
  assert.deepEqual([...new Set(variants.map(passOf))].sort(), [...names].sort());
});

test("naga compiles every variant, and the page's shaders", () => {
  assert.deepEqual(faultsOf([...variants, ...shadersIn(pathOf("../../viewer"))]), []);
});

test("naga reports a shader with a fault", (context) => {
  const path = join(scratchFolder(context), "faulty.wgsl");
  writeFileSync(path, "fn half() -> u32 { return 0.5; }");
  assert.equal(faultsOf([path]).length, 1);
});
