// Assertions that name the first wrong element, and the checks that hold for every call.
import assert from "node:assert/strict";
import fc from "fast-check";

/** A seeded property. VICINAL_RUNS and VICINAL_SEED make a longer or another search. */
export function forAll(arbitrary, check, runs = 35) {
  return fc.assert(fc.asyncProperty(arbitrary, check), {
    seed: Number(process.env.VICINAL_SEED ?? 1),
    numRuns: Number(process.env.VICINAL_RUNS ?? runs),
    endOnFailure: true,
    includeErrorInReport: true,
  });
}

/** `scaleAt(index)` is what the tolerance of 1e-6 is relative to. */
export function assertClose(actual, expected, what = "value", scaleAt = (at) => expected[at]) {
  assert.equal(actual.length, expected.length, `the length of ${what}`);
  for (let at = 0; at < expected.length; at++) {
    const [got, wanted] = [actual[at], expected[at]];
    if (got === wanted || Object.is(got, wanted)) continue;
    if (Number.isFinite(wanted) && Math.abs(got - wanted) <= 1e-6 * Math.abs(scaleAt(at))) continue;
    assert.fail(`${what}[${at}] is ${got}, but should be ${wanted}`);
  }
}

/** Equal elements, and the same type where a typed array is expected. */
export function assertSame(actual, expected, what = "value") {
  if (ArrayBuffer.isView(expected)) {
    assert.equal(actual[Symbol.toStringTag], expected[Symbol.toStringTag], `the type of ${what}`);
  }
  assertClose(actual, expected, what, () => 0);
}

export function assertRefused(call, code, message) {
  return assert.rejects(call, { name: "VicinalError", code, message });
}

export function arraysIn(result) {
  if (ArrayBuffer.isView(result)) return [result];
  return typeof result === "object" ? Object.values(result).flatMap(arraysIn) : [];
}

/**
 * Checks what every call promises of its result's memory, `out`, `signal`, `onProgress` and unknown
 * options. `call(options)` makes the same call each time. A result whose size depends on the data
 * may come in new arrays: `reuses` is then false.
 */
export async function assertCallOptions(call, { reuses = true } = {}) {
  const fractions = [];
  const first = await call({ onProgress: (fraction) => fractions.push(fraction) });
  assert.equal(fractions.at(-1), 1);
  assert.ok(fractions.every((fraction, at) => fraction >= (fractions[at - 1] ?? 0)));

  const arrays = arraysIn(first);
  assert.equal(new Set(arrays.map(({ buffer }) => buffer)).size, arrays.length);
  for (const array of arrays) {
    assert.ok(array.buffer instanceof ArrayBuffer);
    assert.equal(array.buffer.byteLength, array.byteLength);
  }

  const expected = structuredClone(first);
  for (const array of arrays) new Uint8Array(array.buffer).fill(0x55);
  const second = await call({ out: first });
  assert.deepEqual(second, expected);
  if (reuses) {
    arraysIn(second).forEach((array, at) => assert.ok(array.buffer === arrays[at].buffer));
    await assertRefused(() => call({ out: {} }), "invalid-input", /out/);
  }

  const reason = new Error("enough");
  await assert.rejects(call({ signal: AbortSignal.abort(reason) }), (error) => error === reason);
  await assertRefused(() => call({ colour: 1 }), "invalid-input", /colour/);
}

/** Aborts a call just after making it, and checks that the engine then gives the right answer. */
export async function assertAborts(call) {
  const expected = await call({});
  const controller = new AbortController();
  const reason = new Error("enough");
  const running = call({ signal: controller.signal });
  controller.abort(reason);
  await assert.rejects(running, (error) => error === reason);
  assert.deepEqual(await call({}), expected);
}

/** Two engines' results: equal, but for floats, which may differ by 1e-6 of the largest among them. */
export function assertAgree(actual, expected, what = "result") {
  if (typeof expected === "number") return assertClose([actual], [expected], what);
  if (expected instanceof Float32Array || expected instanceof Float64Array) {
    assert.equal(actual.constructor, expected.constructor, `the type of ${what}`);
    const largest = expected.reduce(
      (most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most),
      0,
    );
    return assertClose(actual, expected, what, () => largest);
  }
  if (ArrayBuffer.isView(expected)) return assertSame(actual, expected, what);
  assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort());
  for (const name in expected) assertAgree(actual[name], expected[name], `${what}.${name}`);
}
