// Jobs that run side by side give what one thread gives, and an interrupted batch resumes.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { test } from "node:test";
import { encodeGrid } from "vicinal/io";
import { readGrid, writeGrid } from "vicinal/node";
import { runBatch } from "vicinal/pipeline";
import { gridOf, hash } from "../../bench/workloads.js";
import { MAIN, workspace } from "../support/command.js";

const COUNT = 240;
const nameOf = (at) => `in/${String(at).padStart(3, "0")}.npy`;
const NAMES = Array.from({ length: COUNT }, (_, at) => nameOf(at));

/** Image `at` has `at % 7` lone pixels. */
const dotted = (at, shape = [9, 30]) =>
  gridOf(shape, (x, y, z = 0) => !z && x % 4 === 1 && x >> 2 < at % 7 && y === hash(at + x) % 9);

async function withImages(context) {
  const space = workspace(context);
  for (const folder of ["in", "out"]) mkdirSync(space.path(folder));
  for (const [at, name] of NAMES.entries())
    writeFileSync(space.path(name), await encodeGrid(dotted(at), { format: "npy" }));
  const read = (name) => readFileSync(space.path(name));
  return { ...space, read };
}

/** Runs a command, and counts the processes that it starts with the script of a lane. */
function withLanes({ run, path }, line) {
  const log = `${path(".")}.lanes`;
  const script = `import { appendFileSync } from "node:fs"; if (/lane.js$/.test(process.argv[1])) appendFileSync(${JSON.stringify(log)}, "+");`;
  writeFileSync(log, "");
  const result = run(line, {
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(script)}`,
  });
  const lanes = statSync(log).size;
  rmSync(log);
  return { ...result, lanes };
}

test("files, rows and messages are those of one thread, also with bad files and other columns", async (context) => {
  const { path, read, run, table } = await withImages(context);
  writeFileSync(path(NAMES[50]), "no array");
  await writeGrid(path(NAMES[90]), dotted(90, [3, 9, 30]));
  const odd = 'in/a,"b".npy';
  await writeGrid(path(odd), dotted(3));
  const line = `label ${NAMES.join(" ")} ${odd} --table t.csv --summary s.tsv -o out/{name}.npy`;
  const [one, many] = [1, 3].map((threads) => {
    const { status, stdout, stderr, lanes } = withLanes(
      { run, path },
      `${line} --threads ${threads}`,
    );
    assert.equal(lanes, threads === 1 ? 0 : 3);
    const outputs = readdirSync(path("out")).map((name) => read(`out/${name}`));
    return { status, stdout, stderr, outputs, tables: [read("t.csv"), read("s.tsv")] };
  });
  assert.deepEqual(many, one);
  assert.equal(many.status, 1);
  assert.match(
    many.stderr,
    /hint: in\/049.npy: nothing is foreground: check --threshold.*\nerror: in\/050.npy/,
  );
  const rows = table("t.csv");
  const expected = NAMES.flatMap((name, at) => Array(at === 50 ? 0 : at % 7).fill(name));
  assert.deepEqual(
    rows.map(({ file }) => file),
    [...expected, odd, odd, odd],
  );
  for (const { file, centroid_z, centroid_x, label } of rows.filter(
    ({ file }) => file === NAMES[90] || file === odd,
  )) {
    assert.equal(centroid_z, file === odd ? null : 0);
    assert.equal(centroid_x % 4, 1, `${file} ${label}`);
  }
  assert.deepEqual(readdirSync(path(".")).sort(), ["in", "out", "s.tsv", "t.csv"]);
});

test("the frames of a film run side by side, and a small budget runs them in turn", async (context) => {
  const { path, run, table } = workspace(context);
  const frames = Array.from({ length: COUNT }, (_, at) => [...dotted(at).data]);
  await writeGrid(path("film.npy"), {
    data: Uint8Array.from(frames.flat()),
    shape: [COUNT, 9, 30],
  });
  for (const [flags, lanes] of [
    ["", 3],
    ["--memory 100MB", 0],
  ]) {
    const result = withLanes(
      { run, path },
      `label film.npy --axes tyx --frame all --summary s.csv --threads 3 -q ${flags}`,
    );
    assert.deepEqual([result.status, result.lanes], [0, lanes], result.stderr);
    assert.deepEqual(
      table("s.csv").map(({ frame, count }) => [frame, count]),
      frames.map((_, at) => [at, at % 7]),
    );
  }
});

test("a file that is too large for its group or its lane runs by itself, in its turn", async (context) => {
  const { path, run, table } = await withImages(context);
  await writeGrid(path(NAMES[100]), dotted(5, [2100, 2100]));
  await writeGrid(path(NAMES[131]), dotted(131, [1500, 1500]));
  const { status, lanes } = withLanes(
    { run, path },
    `label ${NAMES.join(" ")} --threads 3 --memory 500MB --summary s.csv`,
  );
  assert.deepEqual([status, lanes], [0, 3]);
  assert.deepEqual(
    table("s.csv").map(({ count }) => count),
    NAMES.map((_, at) => (at === 100 ? 5 : at % 7)),
  );
});

test("a lane frees a job's large grids only after all that needs them", async (context) => {
  const { path, run } = workspace(context);
  const names = Array.from({ length: 20 }, (_, at) => `${at}.tif`);
  for (const [at, name] of names.entries()) await writeGrid(path(name), dotted(at + 1, [400, 500]));
  const [one, many] = [1, 2].map((threads) => {
    const out = `out${threads}`;
    mkdirSync(path(out));
    const outputs = `-o ${out}/{name}.npy --preview ${out}/{name}.png --table ${out}/t.csv`;
    const { status, lanes, stderr } = withLanes(
      { run, path },
      `label ${names.join(" ")} --dilate 1 --split --intensity 0.tif ${outputs} --threads ${threads}`,
    );
    assert.deepEqual([status, lanes], [0, threads === 1 ? 0 : 2], stderr);
    return readdirSync(path(out)).map((name) => readFileSync(path(`${out}/${name}`)));
  });
  assert.equal(one.length, 41);
  assert.deepEqual(many, one);
});

test("clouds without a header run side by side too, and one that is too large by itself", async (context) => {
  const { path, run, table } = workspace(context);
  const counts = Array.from({ length: 12 }, (_, at) => (at === 5 ? 400_000 : 40_000 + at));
  const names = counts.map((_, at) => `${at}.bin`);
  for (const [at, count] of counts.entries())
    writeFileSync(
      path(names[at]),
      Float32Array.from({ length: 4 * count }, (_, i) => i >> 2),
    );
  const { status, lanes, stderr } = withLanes(
    { run, path },
    `downsample ${names.join(" ")} --voxel-size 2 -o {name}.npy --threads 2 --memory 330MB --summary s.csv`,
  );
  assert.equal(status, 0, stderr);
  assert.ok(lanes > 0);
  assert.deepEqual(
    table("s.csv").map(({ count }) => count),
    counts.map((count) => Math.ceil(count / 2)),
  );
});

test("lines and errors keep their order in one stream", async (context) => {
  const { path } = await withImages(context);
  writeFileSync(path(NAMES[50]), "no array");
  const log = openSync(path("log.txt"), "w");
  spawnSync(process.execPath, [MAIN, "label", ...NAMES, "--threads", "3"], {
    cwd: path("."),
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  const lines = readFileSync(path("log.txt"), "utf8").trim().split("\n");
  assert.deepEqual(
    lines.map((line) => /^(\w+: )?in\/\d+.npy/.exec(line)?.[0]),
    NAMES.flatMap((name, at) =>
      at === 50 ? [`error: ${name}`] : [...(at % 7 ? [] : [`hint: ${name}`]), name],
    ),
  );
});

test("two inputs with one name are both named, and lanes that started early end with the refusal", async (context) => {
  const { path, fails } = await withImages(context);
  await writeGrid(path("007.tif"), dotted(3));
  fails(
    `label ${NAMES.join(" ")} 007.tif -o out/{name}.npy --threads 3`,
    2,
    /the results of in\/007.npy and 007.tif would both be written to out\/007.npy/,
  );
  assert.deepEqual(readdirSync(path("out")), []);
});

test("a lane does not overwrite the detached data of its input", async (context) => {
  const { fails, path, read } = await withImages(context);
  const header =
    "NRRD0004\ntype: uint8\ndimension: 2\nsizes: 2 2\nencoding: raw\ndata file: out/last.nrrd\n";
  writeFileSync(path("last.nhdr"), header);
  writeFileSync(path("out/last.nrrd"), "abcd");
  fails(
    `label ${NAMES.join(" ")} last.nhdr --threads 3 -o out/{name}.nrrd`,
    2,
    /out\/last.nrrd is an input/,
  );
  assert.equal(String(read("out/last.nrrd")), "abcd");
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(
    `after ${signal}, --resume does only what is left or has changed`,
    { skip: process.platform === "win32" },
    async (context) => {
      const { path, read, run } = await withImages(context);
      writeFileSync(path(NAMES[2]), "no array");
      // The large last file keeps the command busy until the signal comes.
      await writeGrid(
        path("in/large.npy"),
        gridOf([1500, 1500], (x, y) => (x ^ y) % 64 < 40),
      );
      const line = `label ${NAMES.join(" ")} in/large.npy --split --threads 3 --table t.csv -o out/{name}.npy`;
      const child = spawn(process.execPath, [MAIN, ...line.split(" ")], { cwd: path(".") });
      let printed = "";
      child.stdout.on("data", (text) => {
        if (!printed.includes(NAMES[200]) && (printed += text).includes(NAMES[200]))
          child.kill(signal);
      });
      const [status] = await once(child, "close");
      assert.equal(status, signal === "SIGINT" ? 130 : null);
      assert.equal(existsSync(path("t.csv")), false);
      if (signal === "SIGINT") {
        assert.deepEqual(
          readdirSync(path("out")).filter((name) => name.includes("draft")),
          [],
        );
        await writeGrid(path(NAMES[150]), dotted(6, [9, 40]));
      }
      const fileOf = (at) =>
        statSync(path(nameOf(at).replace("in/", "out/")), { bigint: true }).mtimeNs;
      const before = fileOf(0);
      const resumed = run(`${line} --resume`);
      assert.match(
        resumed.stderr,
        signal === "SIGINT" ? /resuming: 150 of 241/ : /resuming: \d+ of 241/,
      );
      assert.equal(fileOf(0), before);
      const rows = read("t.csv");
      const whole = run(line);
      assert.notEqual(fileOf(0), before);
      assert.deepEqual([resumed.status, resumed.stdout, rows], [1, whole.stdout, read("t.csv")]);
      assert.match(run(`${line} --resume`).stderr, /starting from the first input/);
    },
  );
}

test("runBatch reports each file in order, and resumes after its signal", async (context) => {
  const { path, table } = await withImages(context);
  writeFileSync(path(NAMES[8]), "no array");
  const steps = [
    { step: "label" },
    { step: "write", path: path("out/{name}.npy") },
    { step: "measure" },
    { step: "write", path: path("t.csv") },
  ];
  const run = (options) =>
    runBatch({ version: 1, steps }, NAMES.map(path), { threads: 3, ...options });
  const controller = new AbortController();
  const onResult = ({ input }) => input === path(NAMES[30]) && controller.abort("enough");
  await assert.rejects(
    run({ signal: controller.signal, onResult }),
    (reason) => reason === "enough",
  );
  const [before, counts] = [statSync(path("out/020.npy")).ino, []];
  const { jobs, failed } = await run({
    resume: true,
    onResult: ({ facts }) => counts.push(facts.count),
  });
  assert.deepEqual(
    counts,
    NAMES.map((_, at) => (at === 8 ? undefined : at % 7)),
  );
  assert.deepEqual(
    [jobs, failed.map(({ input, error }) => [input, error.name])],
    [COUNT, [[path(NAMES[8]), "VicinalError"]]],
  );
  assert.equal(statSync(path("out/020.npy")).ino, before);
  assert.equal(
    table("t.csv").length,
    counts.reduce((sum, count = 0) => sum + count),
  );
  assert.equal(Math.max(...(await readGrid(path("out/237.npy"))).data), 6);
  await assert.rejects(run({ threads: 0 }), /threads must/);
});

test("a batch whose lane dies says so, and resumes from a store that has changed", async (context) => {
  const { path, run, table } = await withImages(context);
  const dies = `if (/lane.js$/.test(process.argv[1])) { const { send } = process;
    process.send = (...given) => JSON.stringify(given[0]).includes("200.npy") ? process.exit(9) : send.apply(process, given); }`;
  await writeGrid(
    path("mask.zarr"),
    gridOf([9, 30], () => 1),
  );
  const line = `label ${NAMES.join(" ")} --threads 3 --inside mask.zarr --table t.csv`;
  const lose = () =>
    run(line, { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(dies)}` });
  const { status, stderr } = lose();
  assert.deepEqual([status, existsSync(path("t.csv"))], [1, false]);
  assert.match(stderr, /error: a process of the batch has ended \(9\).*--resume.*--threads/);
  assert.match(run(`${line} --resume`).stderr, /resuming: \d+ of 240/);
  assert.equal(
    table("t.csv").length,
    NAMES.reduce((sum, _, at) => sum + (at % 7), 0),
  );

  lose();
  const chunk = readdirSync(path("mask.zarr"), { recursive: true })
    .map((name) => path(`mask.zarr/${name}`))
    .findLast((name) => statSync(name).isFile());
  writeFileSync(chunk, readFileSync(chunk));
  assert.match(run(`${line} --resume`).stderr, /starting from the first input/);
});
