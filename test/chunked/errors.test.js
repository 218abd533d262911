// Errors keep their code, option, choices and wording between threads, processes and machines.
import assert from "node:assert/strict";
import { test } from "node:test";
import { VicinalError } from "vicinal";
import { isRetryable, taskError } from "../../dist/chunked/failure.js";
import { failureOf, reasonOf } from "../../dist/chunked/queue/failed-reason.js";
import { GPU_VALIDATION, isEngineFailure } from "../../dist/core/errors.js";
import { deserializeError, serializeError } from "../../dist/core/serialized-error.js";

const throughJson = (error) => JSON.parse(JSON.stringify(serializeError(error)));
const inBrackets = (option) => `<${option}>`;
const TASK = { stage: "scan", index: 4 };

const BAD_SIZES = new VicinalError(
  "invalid-input",
  (name) => {
    const atFault = name("maxSize");
    return `"\ue000 minSize" has ${name("minSize")} above ${atFault}`;
  },
  { choices: ["a", "b"] },
);

test("a VicinalError is rebuilt whole, whatever its message quotes", () => {
  const rebuilt = deserializeError(throughJson(BAD_SIZES));
  assert.ok(rebuilt instanceof VicinalError);
  const { code, option, choices, message } = rebuilt;
  assert.deepEqual(
    [code, option, choices, message],
    ["invalid-input", "maxSize", ["a", "b"], BAD_SIZES.message],
  );
  assert.equal(rebuilt.wordedWith(inBrackets), '"\ue000 minSize" has <minSize> above <maxSize>');
});

test("other errors keep their name and message, and a system's code is not taken for ours", () => {
  const system = Object.assign(new RangeError("no such file"), { code: "ENOENT" });
  const rebuilt = deserializeError(throughJson(system));
  assert.deepEqual(
    [rebuilt.name, rebuilt.message, rebuilt.code],
    ["RangeError", "no such file", undefined],
  );
  assert.equal(deserializeError(throughJson(7)).message, "7");
});

test("work that WebGPU rejected is still an engine's failure on another thread", () => {
  const cause = Object.assign(new Error("destroyed"), { name: GPU_VALIDATION });
  const rejected = new VicinalError("invalid-input", "any text", { cause });
  const wrapped = new VicinalError("invalid-input", "step 2: any text", { cause: rejected });
  assert.equal(isEngineFailure(wrapped), true);
  assert.equal(isEngineFailure(deserializeError(throughJson(wrapped))), true);
  assert.equal(isEngineFailure(BAD_SIZES), false);
});

test("a task's error names the task, and keeps its wording", () => {
  const error = taskError(TASK, throughJson(BAD_SIZES));
  assert.equal(error.option, "maxSize");
  assert.match(error.wordedWith(inBrackets), /^task 4 of "scan" failed: .* above <maxSize>$/);
  assert.equal(taskError(TASK, throughJson(new Error("killed"))).code, "device-lost");
});

test("a queue's reason gives the code without the whole error, or beside a stale one", () => {
  const whole = throughJson(BAD_SIZES);
  assert.equal(failureOf(reasonOf(whole), whole), whole);
  for (const reported of [undefined, whole]) {
    const failure = failureOf("too-large: it needs more", reported);
    assert.deepEqual([failure.code, failure.message], ["too-large", "it needs more"]);
    assert.equal(isRetryable(failure), false);
  }
});
