// A batch on a queue gives what one thread gives, whatever happens to a worker or to the submitter.
import assert from "node:assert/strict";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { describe, test } from "node:test";
import { Redis } from "ioredis";
import { encodeGrid } from "vicinal/io";
import { runBatch } from "vicinal/pipeline";
import { mask } from "../../bench/workloads.js";
import { queueNameFor } from "../../dist/chunked/queue/roots.js";
import { workspace } from "../support/command.js";
import { scratchFolder } from "../support/files.js";
import { freePort, startCommand, startServer, until } from "./processes.js";

const NAMES = Array.from({ length: 40 }, (_, at) => `in/${String(at).padStart(2, "0")}.npy`);

async function setUp(context) {
  const [space, port] = [workspace(context), await freePort()];
  const [root, queue] = [space.path("."), `redis://127.0.0.1:${port}`];
  for (const folder of ["in", "out"]) mkdirSync(space.path(folder));
  for (const [at, name] of NAMES.entries())
    writeFileSync(
      space.path(name),
      await encodeGrid(mask([2, 9, 20 + at], 0.2), { format: "npy" }),
    );
  await startServer(context, scratchFolder(context), "--port", port);
  async function startWorker() {
    const worker = startCommand(context, [
      "worker",
      "--queue",
      queue,
      "--root",
      root,
      "--workers",
      "1",
    ]);
    await worker.says(/serving/);
    return worker;
  }
  const start = (line) => startCommand(context, line.split(" "), {}, root);
  const written = () =>
    Object.fromEntries(
      readdirSync(space.path("out"))
        .filter((name) => !name.startsWith(".vicinal-draft"))
        .map((name) => [name, readFileSync(space.path(`out/${name}`))]),
    );
  /** The command's status, messages and files. */
  const outcomeOf = async (command) => ({
    status: await command.ended,
    lines: command.text.split("\n").sort(),
    files: written(),
  });
  return { ...space, root, queue, startWorker, start, written, outcomeOf };
}

const LINE = `label ${NAMES.join(" ")} --table out/t.csv --summary out/s.csv -o out/{name}.npy`;

describe("a batch on a queue", { concurrency: true }, () => {
  test("is refused if it tracks, since each frame needs the one before", async (context) => {
    const { queue, fails } = await setUp(context);
    const line = `label ${NAMES[0]} --axes tyx --frame all --track --table out/t.csv`;
    fails(`${line} --queue ${queue}`, 2, /leave out --queue/);
  });

  test("outlasts a worker that is killed in mid-task, and a bad file", async (context) => {
    const { path, root, queue, startWorker, start, outcomeOf } = await setUp(context);
    writeFileSync(path(NAMES[7]), "no array");
    const [first, client] = [await startWorker(), new Redis(queue)];
    context.after(() => client.disconnect());
    const command = start(`${LINE} --queue ${queue}`);
    await until(async () => {
      first.child.kill("SIGCONT");
      if (!existsSync(path("out/02.npy"))) return false;
      first.child.kill("SIGSTOP");
      return (await client.llen(`bull:${queueNameFor(root)}:active`)) > 0;
    }, "a running task");
    await first.kill();
    await startWorker();
    const queued = await outcomeOf(command);
    queued.lines = queued.lines.filter((line) => !/no worker serves/.test(line));
    assert.equal(queued.status, 1);
    assert.equal(Object.keys(queued.files).length, NAMES.length - 1 + 2);
    assert.deepEqual(queued, await outcomeOf(start(`${LINE} --threads 1`)));
  });

  test("resumes after the submitter is killed, and runs each frame", async (context) => {
    const { path, queue, startWorker, start, outcomeOf } = await setUp(context);
    const line = `label ${NAMES.join(" ")} --axes tyx --frame all --table out/t.csv -o out/{name}-{frame}.npy`;
    await startWorker();
    const first = start(`${line} --queue ${queue}`);
    await until(() => existsSync(path("out/05-0001.npy")), "finished tasks");
    await first.kill();
    const second = start(`${line} --queue ${queue} --resume`);
    const { status, files } = await outcomeOf(second);
    assert.equal(status, 0, second.text);
    assert.match(second.text, /resuming: \d+ of 40 tasks/);
    assert.equal(Object.keys(files).length, 2 * NAMES.length + 1);
    assert.deepEqual(files, (await outcomeOf(start(`${line} --threads 1`))).files);
  });

  test("reads no file outside the worker's root, by a link or by a header", async (context) => {
    const { path, queue, startWorker } = await setUp(context);
    const outside = `${scratchFolder(context)}/outside.npy`;
    writeFileSync(outside, readFileSync(path(NAMES[0])));
    symlinkSync(outside, path("in/link.npy"));
    const header = `NRRD0004\ntype: uint8\ndimension: 2\nsizes: 4 4\nencoding: raw\ndata file: ${outside}\n`;
    writeFileSync(path("in/detached.nhdr"), header);
    await startWorker();
    const steps = [
      { step: "threshold", value: 0 },
      { step: "regions" },
      { step: "write", path: path("out/t.csv") },
    ];
    const inputs = ["in/link.npy", NAMES[1], "in/detached.nhdr"].map((name) => path(name));
    const { jobs, failed } = await runBatch({ version: 1, steps }, inputs, { queue });
    assert.equal(jobs, 3);
    assert.deepEqual(
      failed.map(({ input }) => input),
      [inputs[0], inputs[2]],
    );
    for (const { error } of failed) assert.match(error.message, /outside the worker's root/);
    assert.deepEqual((await runBatch({ version: 1, steps }, inputs)).failed, []);
  });

  test("needs an output, and several inputs", async (context) => {
    const { queue, start } = await setUp(context);
    for (const [line, message] of [
      [`label ${NAMES[0]} ${NAMES[1]}`, /name an output, or give --summary/],
      [`thickness ${NAMES[0]}`, /--queue is for several inputs/],
    ]) {
      const command = start(`${line} --queue ${queue}`);
      assert.equal(await command.ended, 2);
      assert.match(command.text, message);
    }
  });
});
