// Checks one row, then times it.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { checkArrays, checkFacts } from "./checks.js";
import { seedsFor } from "./finding.js";
import { JOBS } from "./jobs.js";

/** Calls go on for this long, within the two counts. */
const MILLISECONDS_A_ROW = 120;
const WARM_UP_MILLISECONDS = 150;
const [FEWEST_CALLS, MOST_CALLS] = [3, 41];
/** A call that takes this long is timed once, as the peers' are. */
const SLOW_MILLISECONDS = 1000;

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

function disposeHandles(result) {
  for (const part of [result, ...Object.values(result ?? {})]) part?.dispose?.();
}

async function timed(call) {
  const start = performance.now();
  const result = await call();
  return [performance.now() - start, result];
}

/** The witness's last result, whose memory its next call of that job and size uses again. */
let spare = {};

async function askWitness(witness, { job, items }, input, options) {
  const { run, arrays } = JOBS[job];
  const key = `${job} ${items} ${options.k}`;
  const isDense = job === "label" || job === "distance" || job === "nearest";
  const out = isDense && spare.key === key ? spare.result : undefined;
  const result = await run(witness, input, { ...options, out });
  if (isDense) spare = { key, result };
  return arrays(result, (part) => part.data ?? part);
}

function totalsByName(passes) {
  const totals = {};
  for (const { name, milliseconds } of passes) totals[name] = (totals[name] ?? 0) + milliseconds;
  return totals;
}

/** `witness` is another engine, whose result must be the same. */
export async function measure(row, input, { witness, profile, ...engines }) {
  const engine = engines[row.shared ? "sharing" : row.small ? "small" : "engine"];
  const job = JOBS[row.job];
  const onDevice = row.engine === "gpu" && !row.onHost;
  let [source, out] = [input, undefined];
  if (onDevice) source = await (input.shape ? engine.upload(input) : engine.uploadPoints(input));
  const grids = {
    ...(row.seeds && { seeds: seedsFor(input, row.seeds) }),
    ...(job.other && { other: job.other(input) }),
  };
  const [options, further] = [{ ...row.options, ...grids }, {}];
  for (const name in onDevice ? grids : {}) further[name] = await engine.upload(grids[name]);
  const call = async (meter) =>
    (out = await job.run(
      engine,
      source,
      { ...options, ...further, out: row.fresh ? undefined : out },
      meter,
    ));
  const fetch = async (part) => {
    const onHost = part.dispose ? await engine.download(part) : part;
    return onHost.data ?? onHost;
  };
  const check = async () => {
    const arrays = await job.arrays(out, fetch);
    const facts = row.facts || row.peer ? job.facts(arrays) : undefined;
    const checkedBy = [];
    if (row.facts) {
      checkFacts(facts, row.facts, "the known answer");
      checkedBy.push("the known answer");
    }
    if (witness) {
      const name = `the CPU engine on ${witness.info.threads} threads`;
      checkArrays(arrays, await askWitness(witness, row, input, options), name);
      checkedBy.push(name);
    }

    return { facts, checkedBy };
  };
  try {
    const [first] = await timed(call);
    const { facts, checkedBy } = await check();
    // Freeing the arrays of the check stalls the driver's calls. Another thread frees them, and a
    // second collection waits for it.
    if (onDevice && !row.amidGarbage) for (let turn = 0; turn < 2; turn++) collectGarbage();

    let scratchBytes = 0;
    const meter = () => (scratchBytes = Math.max(scratchBytes, engine.memory.scratchBytes));
    // A GPU that has idled runs at a fraction of its clock, and V8 has yet to compile the host's part.
    const warm = performance.now() + (row.engine === "gpu" ? WARM_UP_MILLISECONDS : 0);
    while (performance.now() < warm) await call(meter);
    const times = [];
    const end = performance.now() + MILLISECONDS_A_ROW;
    while (times.length < FEWEST_CALLS || (times.length < MOST_CALLS && performance.now() < end)) {
      times.push((await timed(() => call(meter)))[0]);
      meter();
      if (times[0] > SLOW_MILLISECONDS) break;
    }
    times.sort((a, b) => a - b);
    const passes =
      profile && row.engine === "gpu"
        ? totalsByName((await engine.profile(call)).passes)
        : undefined;
    const [milliseconds, fastest] = [times[times.length >> 1], times[0]];
    return {
      milliseconds,
      fastest,
      first,
      calls: times.length,
      scratchBytes,
      facts,
      checkedBy,
      passes,
    };
  } finally {
    if (onDevice) [source, further, out].forEach(disposeHandles);
  }
}
