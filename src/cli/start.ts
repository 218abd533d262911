#!/usr/bin/env node
// The build bundles this into `main.js`. Compiling the program is a quarter of a small job's time, so
// Node keeps its compiled code between runs, from version 22 on.
import module from "node:module";

(module as { enableCompileCache?: () => unknown }).enableCompileCache?.();
await (await import("./program.js")).main();
