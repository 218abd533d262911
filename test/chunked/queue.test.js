// The cases mostly wait, each on a server of its own, so they run side by side.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { Queue, QueueEvents } from "bullmq";
import { Redis } from "ioredis";
import * as memory from "vicinal";
import * as chunked from "vicinal/chunked";
import { readGrid } from "vicinal/node";
import { queueNameFor } from "../../dist/chunked/queue/roots.js";
import { mask } from "../../bench/workloads.js";
import { assertRefused, assertSame } from "../support/checks.js";
import { scratchFolder } from "../support/files.js";
import { freePort, startCommand, startServer, until } from "./processes.js";
import { writeStore, writeTiles } from "./stores.js";

const GRID = mask([12, 16, 20], 0.12);
const CHUNKS = [4, 4, 5];

async function setUp(context) {
  const [root, port] = [scratchFolder(context), await freePort()];
  const queue = `redis://127.0.0.1:${port}`;
  const [input, output] = [writeStore(join(root, "in.zarr"), GRID, CHUNKS), join(root, "out.zarr")];
  return {
    ...{ root, port, queue, input, output },
    label: (options) => chunked.label(input, { output, queue, chunks: CHUNKS, ...options }),
    async assertLabelled() {
      assertSame((await readGrid(output)).data, (await memory.label(GRID)).labels.data, "labels");
      assert.ok(!existsSync(`${output}.partial`));
    },
  };
}

/** Serves the queue from this process. Resolves to what stops it again. */
async function serve(queue, root) {
  const [controller, notices] = [new AbortController(), []];
  const onNotice = (text) => notices.push(text);
  const done = chunked.runWorker({ queue, root, workers: 1, signal: controller.signal, onNotice });
  await Promise.race([done, until(() => notices.length > 0, "the worker")]);
  return { notices, stop: () => (controller.abort(), done) };
}

async function whileServed(queue, root, work) {
  const worker = await serve(queue, root);
  await work(worker).finally(worker.stop);
}

describe("a queue", { concurrency: true }, () => {
  test("refuses a cluster by name", async (context) => {
    const { root, port, queue, label } = await setUp(context);
    const bus = await freePort();
    await startServer(
      context,
      root,
      "--port",
      port,
      "--cluster-enabled",
      "yes",
      "--cluster-port",
      bus,
    );
    for (const call of [label, () => chunked.runWorker({ queue, root })]) {
      await assertRefused(call, "invalid-input", /Redis Cluster.*single server/);
    }
  });

  test("tells what the server refuses a worker", async (context) => {
    const { root, port, queue } = await setUp(context);
    await startServer(context, root, "--port", port);
    const client = new Redis(queue);
    await client
      .call("ACL", "SETUSER", "default", "resetkeys", "~other:*")
      .finally(() => client.disconnect());
    const worker = startCommand(context, ["worker", "--queue", queue, "--root", root]);
    await worker.says(/refuses this worker: NOPERM/);
  });

  test("runs the filters before a labelling", async (context) => {
    const { root, port, queue, input, output } = await setUp(context);
    await startServer(context, root, "--port", port);
    const options = { output, queue, chunks: [6, 16, 10] };
    const steps = { smooth: { sigma: 1 }, subtractBackground: { radius: 3 }, otsu: true };
    await whileServed(queue, root, () =>
      chunked.prepared(input, { ...options, ...steps }, ({ path, threshold }) =>
        chunked.label(path, { ...options, threshold }),
      ),
    );
    const even = await memory.subtractBackground(
      await memory.smooth(GRID, steps.smooth),
      steps.subtractBackground,
    );
    assertSame(
      (await readGrid(output)).data,
      (await memory.label(even, { threshold: memory.otsu(even) })).labels.data,
    );
  });

  test("measures labels", async (context) => {
    const { root, port, queue, input } = await setUp(context);
    await startServer(context, root, "--port", port);
    await whileServed(queue, root, async () => {
      const options = { queue, scratch: join(root, "state"), chunks: [6, 8, 20], shapes: true };
      const { shapes } = await chunked.measure(input, options);
      assertSame(shapes.euler, (await memory.measure(GRID, { shapes: true })).shapes.euler);
    });
  });

  test("outlasts a worker that is killed in mid-task", async (context) => {
    const { root, port, queue, label, assertLabelled } = await setUp(context);
    await startServer(context, root, "--port", port);
    const client = new Redis(queue);
    const first = startCommand(context, [
      "worker",
      "--queue",
      queue,
      "--root",
      root,
      "--workers",
      "1",
    ]);
    await first.says(/serving/);
    const active = `bull:${queueNameFor(root)}:active`;
    let progress = 0;
    const run = label({ onProgress: (fraction) => (progress = fraction) });
    await until(async () => {
      first.child.kill("SIGCONT");
      if (progress === 0) return false;
      first.child.kill("SIGSTOP");
      return (await client.llen(active)) > 0;
    }, "a running task");
    await first.kill();
    assert.equal(await client.llen(active), 1);
    client.disconnect();
    await whileServed(queue, root, () => run);
    await assertLabelled();
  });

  test("outlasts a server that restarts empty", async (context) => {
    const { root, port, queue, label, assertLabelled } = await setUp(context);
    const server = await startServer(context, root, "--port", port);
    const notices = [];
    await whileServed(queue, root, async (worker) => {
      const onProgress = (fraction) => fraction > 0.1 && server.kill();
      const run = label({ onProgress, onNotice: (text) => notices.push(text) });
      await until(() => notices.length > 0, "word of the lost server");
      await startServer(context, root, "--port", port);
      await run;
      assert.match(worker.notices.join("\n"), /serving.*\n.*does not answer.*\nserving/);
    });
    assert.match(notices[0], /does not answer/);
    await assertLabelled();
  });

  test("outlasts a submitter that is killed", async (context) => {
    const { root, port, queue, input, output, assertLabelled } = await setUp(context);
    await startServer(context, root, "--port", port);
    const args = ["label", input, "-o", output, "--chunks", "2,4,5", "--queue", queue];
    const hasScanned = () =>
      existsSync(`${output}.partial`) &&
      readdirSync(`${output}.partial`).some((run) =>
        existsSync(join(`${output}.partial`, run, "done/scan/1")),
      );
    await whileServed(queue, root, async () => {
      const first = startCommand(context, args);
      await until(hasScanned, "a finished task");
      await first.kill();
      assert.ok(!existsSync(output));
      const second = startCommand(context, args);
      assert.equal(await second.ended, 0, second.text);
      assert.match(second.text, /resuming: \d+ of 289 tasks/);
    });
    await assertLabelled();
  });

  test("says so when there is no server, or no worker", async (context) => {
    const { root, port, queue, label } = await setUp(context);
    await assertRefused(label, "invalid-input", /cannot use the queue at redis:.*ECONNREFUSED/);
    await assertRefused(() => chunked.runWorker({ queue, root }), "invalid-input", /ECONNREFUSED/);
    await assertRefused(() => chunked.runWorker({ root }), "invalid-input", /queue must be/);
    await assertRefused(() => chunked.runWorker({ queue }), "invalid-input", /needs root/);
    await startServer(context, root, "--port", port);
    // A worker on another database of the server is of no use.
    await whileServed(`${queue}/1`, root, () =>
      assertRefused(label, "device-lost", /no worker serves the queue/),
    );
  });

  test("runs the other calls, and fails a run with its task's cause", async (context) => {
    const { root, port, queue, input, output, label } = await setUp(context);
    await startServer(context, root, "--port", port);
    await whileServed(queue, root, async () => {
      await chunked.distanceTransform(input, { output, queue, invert: true, chunks: [6, 8, 10] });
      const expected = await memory.distanceTransform(GRID, { invert: true });
      assertSame((await readGrid(output)).data, expected.data);

      const points = await writeTiles(join(root, "tiles"), [150, 150]);
      const options = { radius: 0.5, minPoints: 3 };
      const scratch = join(root, "scratch");
      const { count } = await chunked.cluster(join(root, "tiles"), { ...options, queue, scratch });
      assert.equal(count, (await memory.cluster(points, options)).count);

      writeFileSync(join(input, "0.0.1"), "cut");
      await assertRefused(
        label,
        "corrupt-file",
        /task 1 of "scan" failed: .*chunk 0.0.1.* 3 values/,
      );
    });
  });

  test("keeps a worker under its root, and checks each job", async (context) => {
    const { root, port, queue, input, label } = await setUp(context);
    await startServer(context, root, "--port", port);
    const inner = join(root, "inner");
    mkdirSync(inner);
    await whileServed(queue, inner, async () => {
      const outside = /lies outside the worker's root/;
      const unserved = /no worker serves the queue .* with a root that holds/;
      await Promise.all([
        assertRefused(label, "device-lost", unserved),
        assertRefused(() => label({ output: join(inner, "a.zarr") }), "device-lost", unserved),
      ]);

      const linked = writeStore(join(inner, "linked.zarr"), GRID, GRID.shape);
      renameSync(join(linked, "0.0.0"), join(input, "moved"));
      symlinkSync(join(input, "moved"), join(linked, "0.0.0"));
      const run = () => chunked.label(linked, { queue, output: join(inner, "b.zarr") });
      await assertRefused(run, "invalid-input", outside);

      const connection = new Redis(queue, { maxRetriesPerRequest: null });
      const [jobs, events] = [Queue, QueueEvents].map(
        (Kind) => new Kind(queueNameFor(inner), { connection }),
      );
      await events.waitUntilReady();
      const folder = join(inner, "b.zarr.partial");
      const task = {
        folder,
        run: readdirSync(folder).find((name) => name !== "state.json"),
        stage: "scan",
        index: 0,
        bytes: 0,
      };
      try {
        for (const [change, message] of [
          [{ run: ".." }, /no task of vicinal/],
          [{ folder: "b.zarr.partial" }, /no task of vicinal/],
          [{ index: "0" }, /index must be/],
          [{ index: 1 }, /has no task 1/],
          [{ stage: "number" }, /has no task 0/],
        ]) {
          const job = await jobs.add("scan", { ...task, ...change });
          await assert.rejects(job.waitUntilFinished(events), message);
        }
      } finally {
        await Promise.all([jobs.close(), events.close()]);
        connection.disconnect();
      }
    });
  });

  test("gives a run only to the workers whose roots hold its files", async (context) => {
    const [near, far] = [await setUp(context), await setUp(context)];
    const { root, port, queue } = near;
    await startServer(context, root, "--port", port);
    await whileServed(queue, near.root, (first) =>
      whileServed(queue, far.root, async (second) => {
        await Promise.all([near.label(), far.label({ queue })]);
        assert.doesNotMatch([...first.notices, ...second.notices].join(), /failed/);
      }),
    );
    await Promise.all([near.assertLabelled(), far.assertLabelled()]);
  });

  test("shares a run between roots that lie within each other", async (context) => {
    const { root, port, queue } = await setUp(context);
    await startServer(context, root, "--port", port);
    const inner = join(root, "inner");
    const [input, output] = [
      writeStore(join(inner, "in.zarr"), GRID, CHUNKS),
      join(inner, "o.zarr"),
    ];
    await whileServed(queue, root, () =>
      whileServed(queue, inner, () => chunked.label(input, { output, queue, chunks: CHUNKS })),
    );
    assertSame((await readGrid(output)).data, (await memory.label(GRID)).labels.data);
    const client = new Redis(queue);
    context.after(() => client.disconnect());
    for (const folder of [root, inner]) {
      const events = await client.xrange(`bull:${queueNameFor(folder)}:events`, "-", "+");
      assert.ok(
        events.some(([, fields]) => fields.includes("completed")),
        folder,
      );
    }
  });

  test("works over TLS with a password, and never prints it", async (context) => {
    const { root, port, input, output, assertLabelled } = await setUp(context);
    const [key, certificate] = [join(root, "key.pem"), join(root, "certificate.pem")];
    const request =
      "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", certificate], {
      stdio: "ignore",
    });
    const tls = ["--tls-port", port, "--tls-key-file", key, "--tls-cert-file", certificate];
    await startServer(
      context,
      root,
      "--port",
      0,
      ...tls,
      "--tls-auth-clients",
      "no",
      "--requirepass",
      "sesame/1",
    );
    const trust = { NODE_EXTRA_CA_CERTS: certificate };
    const address = (password) => `rediss://:${password}@127.0.0.1:${port}`;
    const worker = startCommand(
      context,
      ["worker", "--queue", `rediss://127.0.0.1:${port}`, "--root", root],
      { ...trust, VICINAL_QUEUE_PASSWORD: "sesame/1" },
    );
    await worker.says(/serving/);
    for (const [flag, status, message] of [
      [`--queue=${address("sesame%2F1")}`, 0, /components/],
      [`--queue=${address("sesame2")}`, 1, /WRONGPASS/],
      [`--queue=${address("sesame/1")}`, 1, /queue must be redis:\/\/\[user:password@\]host/],
      [`--queu=${address("sesame/1")}`, 2, /unknown option/],
    ]) {
      const command = startCommand(context, ["label", input, "-o", output, flag], trust);
      assert.equal(await command.ended, status, command.text);
      assert.match(command.text, message);
      assert.doesNotMatch(command.text, /sesame/);
    }
    await assertLabelled();
    const untrusted = () => chunked.label(input, { output, queue: address("sesame%2F1") });
    await assertRefused(untrusted, "invalid-input", /certificate.*NODE_EXTRA_CA_CERTS/);
    worker.child.kill("SIGTERM");
    assert.equal(await worker.ended, 0);
    assert.doesNotMatch(worker.text, /sesame/);
  });
});
