// `npm test`: sets up, checks format, lint and types, and runs every test.
// `npm test -- WORD…` runs only the test files whose paths hold one of the words.
// `npm test -- --portable` runs what needs no GPU, browser or server, and installs no system package.
import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ensureBuilt, ROOT } from "./prepare.js";
import { ensureDeno, ensureSystemPackages } from "./system-packages.js";

/** The files that call `forEachEngine`, and those that use the GPU tests' shared device. */
const ON_EVERY_ENGINE = /^test\/(engines\/|operations\/|surface\/stored\.)/;
const ON_SHARED_DEVICE = /^test\/gpu\//;
const TABLE = /^test\/operations\//;
/** What `--portable` leaves out. */
const NEEDS_MORE =
  /^test\/(gpu|device|viewer|package|docs|operations\/(handles|splitting)|cli\/(gpus|storing)|surface\/surface|chunked\/(queue|commands))\b/;
/** These start first, so that no core is left with one of them at the end. */
const SLOW = /^test\/(viewer|package|chunked|docs)\//;

/** A software adapter takes a second to compile a shader, and each random case may need new ones. */
const BRIEF = { VICINAL_RUNS: process.env.VICINAL_RUNS ?? "4", VICINAL_BRIEF: "1" };
const BRIEF_NOTE =
  `the thorough GPU cases. On this software adapter a property gets ${BRIEF.VICINAL_RUNS} random ` +
  "cases, large inputs are smaller, and only the table of operations also runs with the adapter's " +
  "own limits: set VICINAL_THOROUGH=1";

ensureBuilt();
const isPortable = process.argv.includes("--portable");
if (isPortable) process.env.VICINAL_ENGINES = "cpu,cpu-threads";
const environment = {
  XDG_RUNTIME_DIR: tmpdir(),
  ...(isPortable ? process.env : ensureSystemPackages()),
};
const isBrief = environment.VICINAL_ADAPTER === "software" && !process.env.VICINAL_THOROUGH;
const tallies = mkdtempSync(join(tmpdir(), "vicinal-tallies-"));
process.on("exit", () => rmSync(tallies, { recursive: true }));

// A whole run keeps the shaders that Dawn compiles, and gives them to naga at the end.
const isWhole = process.argv.length === 2 && !process.env.VICINAL_ENGINES;
if (isWhole) Object.assign(environment, { VICINAL_SHADERS: tallies, VICINAL_DENO: ensureDeno() });

const urlOf = (file) => pathToFileURL(join(ROOT, file));
let taskCount = 0;

/** One process, which runs the files in turn. They share its devices, shaders and oracles' answers. */
function taskOf(files, env) {
  const tally = join(tallies, `${taskCount++}.jsonl`);
  const flags = [
    ...["--test-reporter=spec", "--test-reporter-destination=stdout"],
    ...[
      `--test-reporter=${urlOf("test/support/tally.js")}`,
      `--test-reporter-destination=${tally}`,
    ],
    ...files.slice(0, -1).map((file) => `--import=${urlOf(file)}`),
  ];
  const title = `${files.join(" ")} ${env?.VICINAL_ENGINES ?? ""}`.trim();
  return { title, command: [process.execPath, ...flags, files.at(-1)], env, tally };
}

function tasksOf(files) {
  const matching = (...patterns) => files.filter((file) => patterns.some((p) => p.test(file)));
  const together = (some, env) => (some.length > 0 ? [taskOf(some, env)] : []);
  const apart = (some, env) => some.map((file) => taskOf([file], env));
  if (process.env.VICINAL_ENGINES) return apart(files);

  const [table, onGpu] = [matching(TABLE), matching(ON_EVERY_ENGINE, ON_SHARED_DEVICE)];
  const suites = matching(ON_EVERY_ENGINE).filter((file) => !table.includes(file));
  const others = files.filter((file) => !onGpu.includes(file));
  const gpuTasks = isBrief
    ? [
        ...together(onGpu, { ...BRIEF, VICINAL_ENGINES: "gpu-default-limits" }),
        ...together(table, { ...BRIEF, VICINAL_ENGINES: "gpu" }),
      ]
    : apart(onGpu, { VICINAL_ENGINES: "gpu,gpu-default-limits" });
  return [
    ...gpuTasks,
    ...apart(others.sort((a, b) => SLOW.test(b) - SLOW.test(a))),
    ...apart(suites, { VICINAL_ENGINES: "cpu,cpu-threads" }),
    ...together(table, { VICINAL_ENGINES: "cpu,cpu-threads" }),
  ];
}

/** The tests of a task that has ended. A task that fails outside any test counts as a failed one. */
function testsOf({ title, tally }, status) {
  const text = tally && existsSync(tally) ? readFileSync(tally, "utf8") : "";
  // A process that crashes may leave its last line unfinished.
  const tests = text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  const isUnexplained = status !== 0 && !tests.some(({ outcome }) => outcome === "failed");
  if (isUnexplained) tests.push({ outcome: "failed", name: title });
  return tests;
}

/** Prints a task's output in one piece, and resolves to its tests. */
function run(task) {
  const { title, env, shell } = task;
  const [program, ...args] = task.command;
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
      resolve(testsOf(task, status));
    }),
  );
}

/** Prints what failed and what was left out, and returns whether all went well. */
function summarise(tests, notes) {
  const [passed, failed, skipped] = ["passed", "failed", "skipped"].map((wanted) =>
    tests.filter(({ outcome }) => outcome === wanted),
  );
  for (const note of notes) console.log(`Not run: ${note}`);
  for (const reason of new Set(skipped.map((test) => test.reason))) {
    console.log(`Skipped ${skipped.filter((test) => test.reason === reason).length}: ${reason}`);
  }
  for (const { name } of failed) console.log(`FAILED: ${name}`);
  console.log(`${passed.length} passed, ${failed.length} failed, ${skipped.length} skipped`);
  return failed.length === 0 && passed.length > 0;
}

const words = process.argv
  .slice(2)
  .filter((word) => word !== "--portable")
  .map((word) => word.replaceAll("\\", "/"));
const files = readdirSync(join(ROOT, "test"), { recursive: true })
  .map((name) => `test/${name.replaceAll("\\", "/")}`)
  .filter((file) => file.endsWith(".test.js") && !(isPortable && NEEDS_MORE.test(file)))
  .filter((file) => words.length === 0 || words.some((word) => file.includes(word)));
const tasks = tasksOf(files.sort());
if (words.length === 0) tasks.push({ title: "lint", command: ["npm run lint"], shell: true });

const { VICINAL_ENGINES } = process.env;
const notes = [
  words.length > 0 && `lint, and the files whose paths do not hold ${words.join(" or ")}`,
  !isWhole && "the compilation of the shaders with naga",
  isPortable && "the tests that need a GPU, a browser or a Redis server",
  VICINAL_ENGINES && `the engines other than ${VICINAL_ENGINES}`,
  tasks.some(({ env }) => env?.VICINAL_BRIEF) && BRIEF_NOTE,
].filter(Boolean);

const tests = [];
await Promise.all(
  Array.from({ length: Math.min(availableParallelism(), 8) }, async () => {
    for (let task; (task = tasks.shift());) tests.push(...(await run(task)));
  }),
);
if (isWhole) tests.push(...(await run(taskOf(["test/naga/shaders.js"]))));
process.exitCode = summarise(tests, notes) ? 0 : 1;
