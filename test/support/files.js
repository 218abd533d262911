// What the tests of files share: the fixtures and their values, and scratch folders.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const FIXTURES = fileURLToPath(new URL("../io/fixtures/", import.meta.url));

export const fixture = (name) => new File([readFileSync(join(FIXTURES, name))], name);

export const fixtureBytes = (name) => new Uint8Array(readFileSync(join(FIXTURES, name)));

/** The values that test/io/fixtures/make.py writes. */
export function pattern(Type, length, levels = 251) {
  const cast = Type.name.startsWith("Big") ? BigInt : Number;
  return Type.from({ length }, (_, i) => cast((i * 7) % levels));
}

export const product = (shape) => shape.reduce((a, b) => a * b, 1);

/** A folder that is removed after the test. */
export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "vicinal-test-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function assertNear(actual, expected, tolerance = 1e-6) {
  const [got, wanted] = [actual, expected].map((values) => [values].flat(2));
  assert.equal(got.length, wanted.length);
  wanted.forEach((value, i) => {
    const isNear = Math.abs(got[i] - value) <= tolerance * Math.max(1, Math.abs(value));
    assert.ok(isNear, `${got} is not near ${wanted}`);
  });
}
