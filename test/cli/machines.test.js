// What differs on other machines: shells, busy files, full disks and power cuts.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { basename, dirname, join, sep } from "node:path";
import { test } from "node:test";
import * as chunked from "vicinal/chunked";
import { readGrid, writeGrid } from "vicinal/node";
import { drawn, MAIN, workspace } from "../support/command.js";

const IMAGE = drawn("1.1.", "1..1");

function replaceCall(context, owner, name, wrap) {
  context.mock.method(owner, name, wrap(owner[name]));
  syncBuiltinESMExports();
  context.after(() => (context.mock.restoreAll(), syncBuiltinESMExports()));
}

test("wildcards that no shell has expanded are expanded", async (context) => {
  const { run, path, fails } = workspace(context);
  const folder = "scans (2) [x]";
  fs.mkdirSync(path(folder));
  const names = ["a.png", "b1.png", "b2.zarr"].map((name) => join(folder, name));
  for (const name of [...names, "c.png"]) await writeGrid(path(name), IMAGE);
  const inputsOf = (...words) => {
    const { stdout } = run(["label", ...words, "--json"]);
    return stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).input);
  };
  assert.deepEqual(inputsOf(join(folder, "*.png"), "*.png"), [...names.slice(0, 2), "c.png"]);
  assert.deepEqual(inputsOf(path(join(folder, "b?.*"))), names.slice(1).map(path));
  fails("label *.tif", 1, /cannot read \*\.tif/);
});

const HAS_FULL_DISK = {
  skip: !fs.existsSync("/dev/full") && "only Linux has a disk that is always full",
};

test(
  "stdout on a full disk is one line, and the files are written",
  HAS_FULL_DISK,
  async (context) => {
    const { path, files } = workspace(context);
    for (const name of ["a.png", "b.png"]) await writeGrid(path(name), IMAGE);
    const full = fs.openSync("/dev/full", "w");
    context.after(() => fs.closeSync(full));
    for (const command of ["label a.png b.png --table t.csv", "--help", "doctor --backend cpu"]) {
      const options = { cwd: path("."), stdio: ["ignore", full, "pipe"], encoding: "utf8" };
      const { status, stderr } = spawnSync(
        process.execPath,
        [MAIN, ...command.split(" ")],
        options,
      );
      assert.match(stderr, /^error: cannot write to stdout .*no space.*\n$/);
      assert.equal(status, 1);
    }
    assert.ok(files().includes("t.csv"));
  },
);

test("a rename is tried again while its file is busy, and then refused", async (context) => {
  const { path, files } = workspace(context);
  let [calls, isStuck] = [0, false];
  replaceCall(context, fs, "renameSync", (rename) => (from, to) => {
    const code = isStuck ? "EBUSY" : ["EPERM", "EBUSY", undefined][calls++ % 3];
    if (code)
      throw Object.assign(new Error(`${code}: resource busy or locked, rename`), {
        code,
        errno: process.platform === "win32" ? -4082 : -16,
      });
    rename(from, to);
  });
  await writeGrid(path("in.zarr"), IMAGE);
  await chunked.label(path("in.zarr"), { output: path("out.zarr"), workers: 1 });
  assert.deepEqual([...(await readGrid(path("out.zarr"))).data], [1, 0, 2, 0, 1, 0, 0, 2]);
  await writeGrid(path("old.png"), IMAGE);
  isStuck = true;
  await assert.rejects(writeGrid(path("old.png"), drawn("7")), /cannot write .*old.png .*busy/);
  assert.deepEqual((await readGrid(path("old.png"))).data, IMAGE.data);
  assert.deepEqual(files(), ["in.zarr", "old.png", "out.zarr"]);
});

/** Replays the log of `disk-log.js`, and fails where a power cut could leave a name without its bytes. */
function assertDurable(log, root) {
  const events = fs
    .readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const [flushed, pending] = [new Set(), new Map()];
  const isMark = (path) => path.includes(`${sep}done${sep}`);
  for (const { pid, flush, from, to, files } of events) {
    if (!pending.has(pid)) pending.set(pid, new Set());
    const folders = pending.get(pid);
    if (flush) {
      folders.delete(flush);
      flushed.add(flush);
    } else if (isMark(to)) assert.deepEqual([...folders], [], `unflushed before ${to}`);
    else if (!basename(to).startsWith(".vicinal-")) {
      for (const file of files) {
        assert.ok(flushed.has(join(from, file)), `${join(to, file)} was not flushed`);
        flushed.add(join(to, file));
      }
      folders.add(dirname(to));
    }
  }
  assert.ok(events.some(({ to }) => to && dirname(to) === root));
  assert.deepEqual(
    [...pending.values()].flatMap((folders) => [...folders]),
    [],
  );
}

const FLUSHES_FOLDERS = { skip: process.platform === "win32" && "Windows cannot flush a folder" };

test(
  "bytes are flushed before their name, and names before a task is done",
  FLUSHES_FOLDERS,
  async (context) => {
    const { run, path } = workspace(context);
    await writeGrid(path("in.zarr"), IMAGE);
    const NODE_OPTIONS = `--import=${new URL("disk-log.js", import.meta.url)}`;
    for (const [at, flags] of [
      "-o a.tif --table a.csv",
      "-o b.zarr",
      "-o c.zarr --chunks 1,2",
    ].entries()) {
      const DISK_LOG = path(`${at}.log`);
      const { status, stderr } = run(`label in.zarr ${flags}`, { NODE_OPTIONS, DISK_LOG });
      assert.equal(status, 0, stderr);
      assertDurable(DISK_LOG, fs.realpathSync(path(".")));
    }
  },
);

test("a clone with Git's settings for Windows has the formatter's line ends", (context) => {
  const { path } = workspace(context);
  const git = (...words) =>
    execFileSync("git", ["-c", "core.autocrlf=true", ...words], { cwd: path("."), stdio: "pipe" });
  fs.writeFileSync(
    path(".gitattributes"),
    fs.readFileSync(new URL("../../.gitattributes", import.meta.url)),
  );
  fs.writeFileSync(path("a.ts"), "1;\n");
  git("init");
  git("add", ".");
  git("checkout-index", "--prefix=clone/", "a.ts");
  assert.equal(fs.readFileSync(path("clone/a.ts"), "utf8"), "1;\n");
});
