// Pipelines in the library: on every engine they give what the calls give, and leave nothing behind.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as plain from "vicinal";
import { decodeGrid, encodeGrid } from "vicinal/io";
import { runPipeline } from "vicinal/pipeline";
import { gridOf, scannedBalls } from "../../bench/workloads.js";
import { drawn } from "../support/command.js";
import { forEachEngine } from "../support/engines.js";

const of = (...steps) => ({ version: 1, steps });
const IMAGE = { ...scannedBalls([60, 70], 14, 6), spacing: [0.5, 0.5] };

const NUCLEI = of(
  { step: "read", as: "image" },
  { step: "smooth", sigma: "2px" },
  { step: "threshold", method: "otsu", as: "mask" },
  { step: "split", minSize: 5, as: "nuclei" },
  { step: "measure", intensity: ["image"] },
);

forEachEngine((open) => {
  test("a pipeline gives its last result, the named ones and its facts", async () => {
    const fractions = [];
    const { result, named, facts } = await runPipeline(NUCLEI, IMAGE, {
      engine: await open(),
      onProgress: (one) => fractions.push(one),
    });
    const smoothed = await plain.smooth(IMAGE, { sigma: 1 });
    const threshold = plain.otsu(smoothed);
    const { labels, count } = await plain.split(smoothed, { threshold, minSize: 5 });
    const table = await plain.measure(labels, { intensity: IMAGE });
    assert.deepEqual(named.nuclei.data, labels.data);
    assert.deepEqual(
      named.mask.data,
      Uint8Array.from(smoothed.data, (value) => value > threshold),
    );
    assert.deepEqual([result.size, result.intensity_sum], [table.size, table.intensity.sum]);
    assert.deepEqual(
      [facts.count, facts.threshold, named.nuclei.spacing],
      [count, threshold, [0.5, 0.5]],
    );
    assert.deepEqual([fractions, fractions.at(-1)], [fractions.toSorted((a, b) => a - b), 1]);
  });

  test("a grid is uploaded once, and every handle is freed, also after an error", async () => {
    const engine = await open();
    const [calls, alive] = [[], new Set()];
    const noting =
      (name) =>
      async (...args) => {
        calls.push(name);
        const result = await engine[name](...args);
        for (const part of [result, ...Object.values(result)].filter((one) => one?.dispose))
          alive.add(part);
        return result;
      };
    const names = [
      "upload",
      "download",
      "smooth",
      "findThreshold",
      "relabel",
      "split",
      "label",
      "regions",
    ].filter((name) => engine[name]);
    const spy = { ...engine, ...Object.fromEntries(names.map((name) => [name, noting(name)])) };
    const table = of(
      { step: "smooth", sigma: 1 },
      { step: "threshold", value: 600 },
      { step: "label" },
      { step: "measure" },
    );
    await runPipeline(table, IMAGE, { engine: spy });
    assert.deepEqual(calls, [...(engine.upload ? ["upload"] : []), "smooth", "regions"]);
    await runPipeline(NUCLEI, IMAGE, { engine: spy });
    await assert.rejects(
      runPipeline(of(...table.steps.slice(0, 2), { step: "split", connectivity: 6 }), IMAGE, {
        engine: spy,
      }),
      /step 3 \(split\): connectivity 6/,
    );
    for (const handle of alive) await assert.rejects(engine.download(handle), /disposed/);
  });

  test("read and write go through the caller's functions", async () => {
    const written = new Map();
    const contents = { "a_D.npy": drawn("11.", "..2"), "a_F.npy": drawn("35.", "..9") };
    const { outputs } = await runPipeline(
      of(
        { step: "read", path: "{name/_D/_F}.npy", as: "light" },
        { step: "read" },
        { step: "relabel", map: [[2, 7]] },
        { step: "write", path: "{name}.tif" },
        { step: "measure", intensity: ["light"] },
        { step: "write", path: "t.csv" },
      ),
      "a_D.npy",
      {
        engine: await open(),
        read: (path) => encodeGrid(contents[path], { format: "npy" }),
        write: (path, bytes) => written.set(path, bytes),
      },
    );
    assert.deepEqual(outputs, ["a_D.tif", "t.csv"]);
    assert.deepEqual((await decodeGrid(written.get("a_D.tif"))).data, drawn("11.", "..7").data);
    assert.match(
      new TextDecoder().decode(written.get("t.csv")),
      /^file,label,.*\r?\na_D.npy,1,.*,8,4,3,5\r?\na_D.npy,7,.*,9,9,9,9\r?\n$/,
    );
  });

  test("measure joins other labels by number, and counts children", async () => {
    const contents = {
      "cells.npy": drawn("1111", "2233"),
      "nuclei.npy": drawn(".11.", "...3"),
      "spots.npy": drawn("4.5.", "..66"),
    };
    const steps = ["nuclei", "spots"].map((as) => ({ step: "read", path: `${as}.npy`, as }));
    const { result } = await runPipeline(
      of(...steps, { step: "read" }, { step: "measure", also: ["nuclei"], children: ["spots"] }),
      "cells.npy",
      {
        engine: await open(),
        read: (path) => encodeGrid(contents[path], { format: "npy" }),
      },
    );
    const columns = [result.size, result.nuclei_size, result.nuclei_centroid_x, result.spots_count];
    assert.deepEqual(
      columns.map((column) => [...column]),
      [
        [4, 2, 2],
        [2, 0, 1],
        [1.5, NaN, 3],
        [2, 0, 1],
      ],
    );
  });

  test("an inverted local threshold leaves out the pixels without data", async () => {
    const grid = gridOf([1, 9], (x) => (x === 0 ? NaN : x === 5 ? 0 : 10), Float32Array);
    const { result } = await runPipeline(
      of({ step: "threshold", method: "local", sigma: 2, offset: -1, invert: true }),
      grid,
      { engine: await open() },
    );
    assert.deepEqual([...result.data], [0, 0, 0, 0, 0, 1, 0, 0, 0]);
  });
});
