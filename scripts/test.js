// `npm test`: sets up, checks format, lint and types, and runs every test.
// `npm test -- WORD…` runs only the test files whose paths hold one of the words.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { ensureBuilt, ROOT } from "./prepare.js";
import { ensureSystemPackages } from "./system-packages.js";

/** Each case of a property may compile new shaders, which takes a software adapter seconds. */
const RUNS_IN_SOFTWARE = "5";

ensureBuilt();
const environment = { XDG_RUNTIME_DIR: tmpdir(), ...ensureSystemPackages() };

/** A suite for every engine runs as two tasks, so that the slow half starts early. */
function tasksOf(file) {
  const task = (env) => ({
    title: `${file} ${env?.VICINAL_ENGINES ?? ""}`.trim(),
    command: [process.execPath, "--test-reporter=spec", file],
    env,
  });
  if (!readFileSync(join(ROOT, file), "utf8").includes("forEachEngine(")) return [task()];
  if (process.env.VICINAL_ENGINES) return [task()];
  const onGpu =
    environment.VK_DRIVER_FILES?.includes("swiftshader") && !process.env.VICINAL_THOROUGH
      ? { VICINAL_ENGINES: "gpu-default-limits", VICINAL_RUNS: RUNS_IN_SOFTWARE, VICINAL_BRIEF: 1 }
      : { VICINAL_ENGINES: "gpu,gpu-default-limits" };
  return [task(onGpu), task({ VICINAL_ENGINES: "cpu,cpu-threads" })];
}

/** Prints a task's output in one piece, and resolves to whether it passed. */
function run({ title, command: [program, ...args], env, shell }) {
  const start = performance.now();
  const child = spawn(program, args, { cwd: ROOT, env: { ...environment, ...env }, shell });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => (output += text));
  }
  return new Promise((resolve) =>
    child.on("close", (status) => {
      const seconds = ((performance.now() - start) / 1000).toFixed(0);
      console.log(`${output}${status === 0 ? "PASSED" : "FAILED"} in ${seconds} s: ${title}\n`);
      resolve(status === 0);
    }),
  );
}

const words = process.argv.slice(2);
const isSlow = ({ title }) => Number(/gpu|viewer|package|chunked/.test(title));
const tasks = readdirSync(join(ROOT, "test"), { recursive: true })
  .map((name) => join("test", name))
  .filter((file) => file.endsWith(".test.js"))
  .filter((file) => words.length === 0 || words.some((word) => file.includes(word)))
  .sort()
  .flatMap(tasksOf)
  .sort((a, b) => isSlow(b) - isSlow(a));
if (words.length === 0) tasks.unshift({ title: "lint", command: ["npm run lint"], shell: true });

const waiting = [...tasks];
const failed = [];
await Promise.all(
  Array.from({ length: Math.min(availableParallelism(), 8) }, async () => {
    for (let task; (task = waiting.shift());) if (!(await run(task))) failed.push(task.title);
  }),
);
console.log(`${tasks.length - failed.length} of ${tasks.length} parts passed.`);
for (const title of failed) console.log(`FAILED: ${title}`);
process.exitCode = failed.length > 0 || tasks.length === 0 ? 1 : 0;
