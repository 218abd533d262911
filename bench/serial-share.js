// Preloaded into a command, this writes to the file SERIAL_SHARE the share of the time in which the
// process used no more than about one core.
import { writeFileSync } from "node:fs";
import { isMainThread, Worker, workerData } from "node:worker_threads";

const [INTERVAL_MILLISECONDS, MOST_CORES] = [40, 1.6];

if (isMainThread) {
  const shared = new Float64Array(new SharedArrayBuffer(8));
  new Worker(new URL(import.meta.url), { workerData: shared, execArgv: [] }).unref();
  process.on("exit", () =>
    writeFileSync(process.env.SERIAL_SHARE, String(1 - shared[0] / performance.now())),
  );
} else {
  const sample = () => {
    const { user, system } = process.cpuUsage();
    return { time: performance.now(), used: (user + system) / 1000 };
  };
  let last = sample();
  setInterval(() => {
    const next = sample();
    const span = next.time - last.time;
    if (next.used - last.used > MOST_CORES * span) workerData[0] += span;
    last = next;
  }, INTERVAL_MILLISECONDS);
}
