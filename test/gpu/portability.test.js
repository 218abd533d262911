// Valid WGSL that some versions of naga refuse, or that Dawn gets wrong. `test/naga` runs only one version.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const TRAPS = {
  "a function with a result that ends in a loop":
    /^fn .* -> .*\n(?:(?!\}).*\n)*? {2}loop \{\n(?: {4}.*\n|#.*\n)* {2}\}\n\}/m,
  "bitcast in a constant": /^ *const .*\bbitcast</m,
  "a pointer to part of a variable, passed to a function":
    /\b(?!atomic|workgroupUniformLoad|arrayLength)\w+\((?:[^()]*, )?&\w+[.[]/,
  // In a loop, Dawn does not zero it again.
  "a variable without a first value, in an inner block": /^ {4,}var \w+: [^=\n]*;/m,
};

test("no shader has what a compiler refuses or gets wrong", () => {
  const shaders = ["src", "viewer"].flatMap((name) => {
    const folder = new URL(`../../${name}/`, import.meta.url);
    const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".wgsl"));
    return files.map((file) => [file, readFileSync(new URL(file, folder), "utf8")]);
  });
  assert.ok(shaders.length > 0);
  const faults = shaders.flatMap(([file, code]) =>
    Object.keys(TRAPS)
      .filter((fault) => TRAPS[fault].test(code))
      .map((fault) => `${file}: ${fault}`),
  );
  assert.deepEqual(faults, []);
});
