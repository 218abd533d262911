// Runs a module in a process of its own, for what must hold of a whole process.
import { spawnSync } from "node:child_process";

export function runScript(source, env = {}) {
  return spawnSync(process.execPath, ["--expose-gc", "--input-type=module", "--eval", source], {
    cwd: new URL("../..", import.meta.url),
    env: { ...process.env, ...env },
    encoding: "utf8",
    timeout: 120_000,
  });
}
