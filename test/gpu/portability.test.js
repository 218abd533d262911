// Valid WGSL that naga, the compiler of Firefox and Deno, refuses. The other tests compile with Tint.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const REFUSED = {
  "a function with a result that ends in a loop":
    /^fn .* -> .*\n(?:(?!\}).*\n)*? {2}loop \{\n(?: {4}.*\n|#.*\n)* {2}\}\n\}/m,
  "bitcast in a constant": /^ *const .*\bbitcast</m,
  "a pointer to part of a variable, passed to a function":
    /\b(?!atomic|workgroupUniformLoad|arrayLength)\w+\((?:[^()]*, )?&\w+[.[]/,
};

test("no shader has what naga refuses", () => {
  const shaders = ["src", "viewer"].flatMap((name) => {
    const folder = new URL(`../../${name}/`, import.meta.url);
    const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".wgsl"));
    return files.map((file) => [file, readFileSync(new URL(file, folder), "utf8")]);
  });
  assert.ok(shaders.length > 0);
  const faults = shaders.flatMap(([file, code]) =>
    Object.keys(REFUSED)
      .filter((fault) => REFUSED[fault].test(code))
      .map((fault) => `${file}: ${fault}`),
  );
  assert.deepEqual(faults, []);
});
