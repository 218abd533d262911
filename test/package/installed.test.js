// The package as a user gets it: installed by npm into an empty folder outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { writeGrid } from "vicinal/node";
import { ROOT } from "../../scripts/prepare.js";
import { drawn, workspace } from "../support/command.js";
import { checkViteApp } from "./vite.js";

const TSC = join(ROOT, "node_modules/typescript/bin/tsc");
const STRICT = "--strict --target es2022 --module nodenext --skipDefaultLibCheck".split(" ");

const IN_CHUNKS = `
import { label } from "vicinal/chunked";
import { readGrid, writeGrid } from "vicinal/node";
await writeGrid("cells.zarr", await readGrid("cells.png"));
await label("cells.zarr", { output: "labels.zarr", chunks: [2, 3], workers: 2 });
console.log((await readGrid("labels.zarr")).data.join(""));`;

/** What `npm test` sets would point the inner npm at the checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|config_local_prefix)/.test(name)),
);

function runIn(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
}

function packageSource(folder) {
  if (process.env.VICINAL_INSTALL === "git") {
    return `git+${pathToFileURL(join(ROOT, "."))}#${runIn(ROOT, "git", "rev-parse", "HEAD")}`;
  }
  const pack = ["pack", "--silent", "--ignore-scripts", "--pack-destination", folder];
  return join(folder, runIn(ROOT, "npm", ...pack));
}

test("the installed package", async (context) => {
  const { path, table } = workspace(context);
  const run = (...command) => runIn(path("."), ...command);
  const vicinal = (line) => run(path("node_modules/.bin/vicinal"), ...line.split(" "));

  writeFileSync(path("package.json"), '{ "type": "module" }');
  const flags = ["--omit=optional", "--prefer-offline", "--no-audit", "--no-fund"];
  run("npm", "install", ...flags, packageSource(path(".")));
  assert.ok(!existsSync(path("node_modules/webgpu")) && !existsSync(path("node_modules/bullmq")));
  await writeGrid(path("cells.png"), drawn("1.11", "1..1"));

  await context.test("runs the three jobs as commands, without the optional packages", () => {
    writeFileSync(path("points.xyz"), "0 0 0\n1 0 0\n5 0 0\n");
    vicinal("label cells.png --table cells.csv");
    assert.deepEqual(
      table("cells.csv").map(({ size }) => size),
      [2, 3],
    );
    assert.equal(
      JSON.parse(vicinal("distance cells.png -o out.tif --json")).max.toFixed(3),
      "1.414",
    );
    assert.equal(JSON.parse(vicinal("cluster points.xyz --radius 1 --json")).count, 2);
  });

  await context.test("says which package to add for what", () => {
    const report = vicinal("doctor");
    assert.equal(report.match(/self-test: \w+ +ok/g).length, 3);
    assert.match(report, /GPU: not available.*npm install webgpu/);
    assert.match(report, /Queue: not available.*npm install bullmq ioredis/);
    const worker = "worker --queue redis://127.0.0.1:1 --root .";
    assert.throws(() => vicinal(worker), /npm install bullmq ioredis/);
  });

  await context.test("has types that need no set-up, in a page or in Node", () => {
    for (const name of ["consumer.ts", "consumer-gpu.ts"]) {
      copyFileSync(new URL(name, import.meta.url), path(name));
    }
    run(process.execPath, TSC, ...STRICT, "consumer.ts", "consumer-gpu.ts");
    const forNode = ["--lib", "es2022", "--types", "node"];
    const types = ["--typeRoots", join(ROOT, "node_modules/@types")];
    run(process.execPath, TSC, ...STRICT, ...forNode, ...types, "--noEmit", "consumer.ts");
  });

  await context.test("runs the jobs from each entry point", () => {
    assert.deepEqual(JSON.parse(run(process.execPath, "consumer.js")), {
      labels: [1, 0, 2, 2, 1, 0, 0, 2],
      distances: [1, 0, 1, Math.fround(Math.SQRT2), 1, 0, 0, 1],
      picture: [2, 4],
      nearest: [5, 5],
      saved: 44,
      large: 1,
      refusal: "invalid-input",
    });
  });

  await context.test("labels in chunks, on worker processes", () => {
    writeFileSync(path("chunks.js"), IN_CHUNKS);
    assert.equal(run(process.execPath, "chunks.js"), "10221002");
  });

  await context.test("bundles for a browser with esbuild's default settings", async () => {
    const contents = ["vicinal", "vicinal/gpu", "vicinal/io", "vicinal/pipeline"]
      .map((name) => `export * from "${name}";`)
      .join("");
    const stdin = { contents, resolveDir: path(".") };
    const { warnings, outputFiles } = await build({ stdin, bundle: true, write: false });
    assert.deepEqual(warnings, []);
    assert.match(outputFiles[0].text, /@gltf-transform\/core \(MIT\)/);
  });

  await context.test("includes the manual with its pictures", () => {
    assert.deepEqual(
      readdirSync(path("node_modules/vicinal/docs")),
      readdirSync(join(ROOT, "docs")),
    );
  });

  await context.test("works in a fresh Vite app", (context) => checkViteApp(context, path));

  await context.test("runs on the GPU once webgpu is added", () => {
    assert.throws(() => run(process.execPath, "consumer-gpu.js"), /npm install webgpu/);
    symlinkSync(join(ROOT, "node_modules/webgpu"), path("node_modules/webgpu"));
    assert.equal(run(process.execPath, "consumer-gpu.js"), "unmapped 10221002");
  });
});
