#!/usr/bin/env node
// The build bundles this into `main.js`. Compiling the program is a quarter of a small job's time, so
// Node keeps its compiled code between runs, from version 22 on.
import module from "node:module";

const cache = (module as { enableCompileCache?(): { directory?: string } }).enableCompileCache?.();
// The processes of a batch inherit it.
if (cache?.directory) process.env.NODE_COMPILE_CACHE ??= cache.directory;
await (await import("./program.js")).main();
