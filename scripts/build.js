// Builds `dist/`: embeds shaders and kernels in TypeScript modules, then compiles the source.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildViewer } from "./build-viewer.js";
import { bundleCommand } from "./bundle-command.js";
import { bundleGltf } from "./bundle-gltf.js";
import { compileKernels } from "./compile-kernels.js";
import { embedCodecs } from "./embed-codecs.js";
import { embedCrsUnits } from "./embed-crs-units.js";
import { embedShaders } from "./embed-shaders.js";
import { listSteps } from "./list-steps.js";

/** The compiler keeps the output of a source that has moved or gone, and npm would pack it. */
function removeOrphans() {
  for (const name of readdirSync("dist", { recursive: true })) {
    const source = join("src", name.replace(/\.(js|d\.ts)$/, ".ts"));
    if (!existsSync(source)) rmSync(join("dist", name), { recursive: true, force: true });
  }
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

embedShaders();
listSteps();
embedCodecs();
await embedCrsUnits();
await compileKernels();

// The compiler trusts its record of an earlier build even when that build's output is gone.
if (!existsSync("dist")) rmSync(".cache/source.tsbuildinfo", { force: true });
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
process.exitCode = spawnSync(process.execPath, [tsc], { stdio: "inherit" }).status ?? 1;
if (process.exitCode === 0) {
  removeOrphans();
  await bundleGltf();
  const { pipelineSchema } = await import("../dist/pipeline/schema.js");
  writeFileSync("dist/pipeline.schema.json", `${JSON.stringify(pipelineSchema())}\n`);
  await bundleCommand();
  await buildViewer();
}
