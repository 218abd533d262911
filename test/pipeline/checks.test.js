// A pipeline that cannot run is refused before any file is read, by its step's number and its option.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { runPipeline } from "vicinal/pipeline";
import { workspace } from "../support/command.js";

const of = (...steps) => ({ version: 1, steps });

for (const [pipeline, message] of [
  [null, /must be an object/],
  [{ steps: [] }, /version is undefined.*give "version": 1/],
  [{ version: 2, steps: [] }, /version is 2.*update vicinal/],
  [of(), /steps must be a list of 1 to 1000/],
  [{ ...of({ step: "label" }), code: "1" }, /no option "code"/],
  [of({ step: "label" }, 7), /^step 2 is 7, which is none of .*label/],
  [of({ step: "constructor" }), /^step 1 is "constructor", which is none of/],
  [of({ step: "smooth" }), /^step 1 \(smooth\): sigma is needed/],
  [of({ step: "smooth", sigma: "process.exit(1)" }), /^step 1 \(smooth\): sigma must be a number/],
  [of({ step: "label", minsize: 3 }), /^step 1 \(label\): it has no option "minsize"/],
  [of({ step: "label", minSize: 9, maxSize: 3 }), /minSize 9 is above maxSize 3/],
  [
    of({ step: "label" }, { step: "measure", intensity: ["dapi"] }),
    /^step 2 \(measure\): intensity names "dapi", which no earlier step is/,
  ],
  [of({ step: "label", as: "a" }, { step: "measure", intensity: "a" }), /intensity must be a list/],
  [
    of({ step: "label", of: "later" }, { step: "label", as: "later" }),
    /^step 1 \(label\): of names "later"/,
  ],
  [
    of({ step: "label", as: "a" }, { step: "label", as: "a" }),
    /^step 2 \(label\): as "a" names an earlier step/,
  ],
  [
    of({ step: "smooth", sigma: 1 }, { step: "label" }),
    /^step 2 \(label\): step 1 \(smooth\) gives grey values: add threshold/,
  ],
  [
    of({ step: "label" }, { step: "cluster", radius: 1 }),
    /^step 2 \(cluster\): step 1 \(label\) gives labels, but this takes a cloud/,
  ],
  [
    of({ step: "measure", as: "t" }, { step: "read" }, { step: "combine", with: "t" }),
    /^step 3 \(combine\): with takes .* gives a table/,
  ],
  [
    of({ step: "read", where: "z > 1" }, { step: "label" }),
    /^step 1 \(read\): where is for clouds/,
  ],
  [of({ step: "read", where: "z >" }), /^step 1 \(read\): where/],
  [
    of({ step: "label" }, { step: "write", path: "a.ply" }),
    /^step 2 \(write\): path cannot write a.ply/,
  ],
  [of({ step: "threshold", method: "local" }), /sigma is needed for a local threshold/],
  [of({ step: "threshold", method: "li", value: 3 }), /value and method each say/],
  [of({ step: "label" }, { step: "write", path: "in.tif" }), /in.tif is an input/],
]) {
  test(JSON.stringify(pipeline), () => {
    const files = {
      read: () => assert.fail("a file was read"),
      write: () => assert.fail("a file was written"),
    };
    return assert.rejects(runPipeline(pipeline, "in.tif", files), {
      name: "VicinalError",
      code: "invalid-input",
      message,
    });
  });
}

test("the command exits with 2 on a file that is no pipeline", (context) => {
  const { fails, path } = workspace(context);
  writeFileSync(path("cut.json"), '{ "version": 1, "steps": [');
  writeFileSync(
    path("odd.json"),
    `\uFEFF${JSON.stringify(of({ step: "label", connectivity: 5 }))}`,
  );
  fails("run cut.json gone.tif", 2, /cut.json is no pipeline, since it is not JSON/);
  fails("run odd.json gone.tif", 2, /step 1 \(label\): connectivity must be one of 4, 8/);
});
