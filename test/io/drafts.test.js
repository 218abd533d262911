// Writes in processes that are killed, or that run with few permissions.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readGrid } from "vicinal/node";
import { scratchFolder } from "../support/files.js";

const GRID = "{ data: Uint8Array.of(1, 2, 3, 4), shape: [2, 2] }";

const argumentsFor = (code, path) => [
  "--input-type=module",
  "--eval",
  `import * as files from "${import.meta.resolve("vicinal/node")}";
   const path = ${JSON.stringify(path)};
   ${code}`,
];

function write(path, ...flags) {
  const code = `await files.writeGrid(path, ${GRID})`;
  execFileSync(process.execPath, ["--no-warnings", ...flags, ...argumentsFor(code, path)]);
}

/** Starts a process that has written its draft, and publishes it when its input ends. */
async function startWriter(context, path) {
  const code = `await files.writeTogether([path], async () => {
    await files.writeGrid(path, ${GRID});
    console.log("drafted");
    await new Promise((end) => process.stdin.on("end", end).resume());
  })`;
  const child = spawn(process.execPath, argumentsFor(code, path));
  context.after(() => child.kill("SIGKILL"));
  await once(child.stdout, "data");
  return child;
}

test("the next write removes a killed process's draft, and keeps a live one's", async (context) => {
  const folder = scratchFolder(context);
  const live = await startWriter(context, join(folder, "live.npy"));
  const [liveDraft] = readdirSync(folder);
  for (const signal of ["SIGKILL", ...(process.platform === "win32" ? [] : ["SIGHUP"])]) {
    const killed = await startWriter(context, join(folder, "killed.zarr"));
    killed.kill(signal);
    await once(killed, "close");
    assert.equal(readdirSync(folder).filter((name) => name.startsWith(".")).length, 2);
    write(join(folder, "next.npy"));
    assert.deepEqual(readdirSync(folder).sort(), [liveDraft, "next.npy"]);
  }
  live.stdin.end();
  await once(live, "close");
  assert.deepEqual(readdirSync(folder).sort(), ["live.npy", "next.npy"]);
});

test("a draft from another machine goes only after a day without a change", (context) => {
  const folder = scratchFolder(context);
  const draft = (id, parts, changedLately = []) => {
    const name = `.vicinal-draft-${id}-7-far.example`;
    mkdirSync(join(folder, name));
    for (const part of parts) writeFileSync(join(folder, name, part), "");
    for (const part of [...parts, "."].filter((part) => !changedLately.includes(part)))
      utimesSync(join(folder, name, part), 1e9, 1e9);
    return name;
  };
  draft("0a", ["new"]);
  // The second holds an earlier result that was moved aside, and of which there is no other copy.
  const kept = [draft("0b", ["new"], ["new"]), draft("0c", ["new", "old"])];
  write(join(folder, "next.npy"));
  assert.deepEqual(readdirSync(folder).sort(), [...kept, "next.npy"]);
});

test("a grid is written under Node's permission model", async (context) => {
  const folder = scratchFolder(context);
  const flag = ["--permission", "--experimental-permission"].find((name) =>
    process.allowedNodeEnvironmentFlags.has(name),
  );
  for (const name of ["a.nii.gz", "a.nii.gz", "b.zarr", "b.zarr"]) {
    write(join(folder, name), flag, "--allow-fs-read=*", `--allow-fs-write=${join(folder, "*")}`);
    assert.deepEqual((await readGrid(join(folder, name))).data, Uint8Array.of(1, 2, 3, 4));
  }
  assert.deepEqual(readdirSync(folder).sort(), ["a.nii.gz", "b.zarr"]);
});
