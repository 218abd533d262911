// `npm test`: sets up, checks format, lint and types, and runs every test.
// `npm test -- WORD…` runs only the test files whose paths hold one of the words.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ensureBuilt, ROOT } from "./prepare.js";
import { ensureSystemPackages } from "./system-packages.js";

/** A software adapter takes a second to compile a shader, and each case of a property may need new ones. */
const BRIEF = { VICINAL_ENGINES: "gpu-default-limits", VICINAL_RUNS: "4", VICINAL_BRIEF: "1" };

ensureBuilt();
const environment = { XDG_RUNTIME_DIR: tmpdir(), ...ensureSystemPackages() };

const holds = (file, text) => readFileSync(join(ROOT, file), "utf8").includes(text);

/** One process, which runs the files in turn. */
function taskOf(files, env) {
  const imports = files.slice(0, -1).map((file) => `--import=${pathToFileURL(join(ROOT, file))}`);
  return {
    title: `${files.join(" ")} ${env?.VICINAL_ENGINES ?? ""}`.trim(),
    command: [process.execPath, "--test-reporter=spec", ...imports, files.at(-1)],
    env,
  };
}

/** Suites for every engine run once for each back end. Brief GPU tests share their shaders in one process. */
function tasksOf(files) {
  if (process.env.VICINAL_ENGINES) return files.map((file) => taskOf([file]));
  const suites = files.filter((file) => holds(file, "forEachEngine("));
  const onCpu = suites.map((file) => taskOf([file], { VICINAL_ENGINES: "cpu,cpu-threads" }));
  const isBrief =
    environment.VK_DRIVER_FILES?.includes("swiftshader") && !process.env.VICINAL_THOROUGH;
  const sharing = files.filter((file) => suites.includes(file) || holds(file, "openLimitedGpu("));
  const onGpu =
    isBrief && sharing.length > 0
      ? [taskOf(sharing, BRIEF)]
      : sharing.map((file) => taskOf([file], { VICINAL_ENGINES: "gpu,gpu-default-limits" }));
  const others = files.filter((file) => !sharing.includes(file)).map((file) => taskOf([file]));
  const isSlow = ({ title }) => Number(/viewer|package|chunked/.test(title));
  return [...onGpu, ...others.sort((a, b) => isSlow(b) - isSlow(a)), ...onCpu];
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
const files = readdirSync(join(ROOT, "test"), { recursive: true })
  .map((name) => join("test", name))
  .filter((file) => file.endsWith(".test.js"))
  .filter((file) => words.length === 0 || words.some((word) => file.includes(word)));
const tasks = tasksOf(files.sort());
if (words.length === 0) tasks.push({ title: "lint", command: ["npm run lint"], shell: true });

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
