// Runs the command line as a user does: as a process, in a folder of its own.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Papa from "papaparse";
import { scratchFolder } from "./files.js";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** A command is a line whose words have no spaces, or a list of words. */
export function workspace(context) {
  const folder = scratchFolder(context);
  const path = (name) => join(folder, name);
  const run = (command, env = {}) => {
    const args = Array.isArray(command) ? command : command.split(" ").filter(Boolean);
    const options = { cwd: folder, encoding: "utf8", env: { ...process.env, ...env } };
    return spawnSync(process.execPath, [MAIN, ...args], options);
  };
  return {
    path,
    run,
    files: () => readdirSync(folder).sort(),
    /** The facts of a command that must succeed. */
    json(command) {
      const { status, stdout, stderr } = run(`${command} --json`);
      assert.equal(status, 0, stderr);
      return JSON.parse(stdout);
    },
    fails(command, status, message, env) {
      const result = run(command, env);
      assert.match(result.stderr, message);
      assert.doesNotMatch(result.stderr, /^\s+at .*\.js:\d+/m);
      assert.equal(result.status, status, result.stderr);
    },
    table(name) {
      const options = { header: true, dynamicTyping: true, skipEmptyLines: true };
      return Papa.parse(readFileSync(path(name), "utf8"), options).data;
    },
  };
}

/** An image from rows of digits, with a dot for 0. */
export function drawn(...rows) {
  const data = Uint8Array.from(rows.join(""), (cell) => Number(cell) || 0);
  return { data, shape: [rows.length, rows[0].length] };
}
