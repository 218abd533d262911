// A runner repeats only the steps that a change affects, and runs only those that are wanted.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openCpu } from "vicinal";
import { checkPipeline } from "../../dist/pipeline/check.js";
import { workspaceOf } from "../../dist/pipeline/environment.js";
import { StepRunner } from "../../dist/pipeline/run.js";

const GRID = { data: Uint8Array.of(9, 9, 0, 9, 0, 1), shape: [1, 6], meta: { format: "npy" } };

test("kept results outlast runs that do not want them, and writes that are added", async (context) => {
  const cpu = await openCpu({ threads: 1 });
  context.after(() => cpu.dispose());
  const done = [];
  const engineFor = ({ name }) => (done.push(name), cpu);
  const environment = {
    pathOf: () => "in.npy",
    readGrid: async () => GRID,
    write: (path) => done.push(path),
    hint() {},
    workspace: async () => ({ ...workspaceOf(cpu), engineFor }),
  };
  const runner = new StepRunner();
  const run = async (wanted, minSize, ...writes) => {
    const steps = checkPipeline({
      version: 1,
      steps: [
        { step: "threshold", value: 5 },
        { step: "label", minSize },
        ...writes.map((path) => ({ step: "write", path })),
        { step: "measure" },
      ],
    });
    const keeps = ({ name }) => name !== "write";
    const { facts } = await runner.run(steps, environment, keeps, [
      steps.find(({ name }) => name === wanted),
    ]);
    return [facts.count, ...done.splice(0)];
  };
  assert.deepEqual(await run("label", 1), [2, "threshold", "label"]);
  assert.deepEqual(await run("measure", 1, "a.tif"), [2, "measure"]);
  assert.deepEqual(await run("write", 1, "b.tif"), [2, "write", "b.tif"]);
  assert.deepEqual(await run("measure", 1), [2]);
  assert.deepEqual(await run("measure", 2), [1, "label", "measure"]);
});
