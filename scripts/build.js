// Builds `dist/`: embeds shaders and kernels in TypeScript modules, then compiles the source.
import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { buildViewer } from "./build-viewer.js";
import { embedCodecs } from "./embed-codecs.js";
import { compileKernels } from "./compile-kernels.js";
import { embedShaders } from "./embed-shaders.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

embedShaders();
embedCodecs();
await compileKernels();

// The compiler trusts its record of an earlier build even when that build's output is gone.
if (!existsSync("dist")) rmSync(".cache/source.tsbuildinfo", { force: true });
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
process.exitCode = spawnSync(process.execPath, [tsc], { stdio: "inherit" }).status ?? 1;
if (process.exitCode === 0) await buildViewer();
