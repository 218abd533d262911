// Turns each `src/*/shaders/` folder into a `shaders.generated.ts` beside it, one export a pass.
// A line `#include "path"` stands for that file, once in each shader.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

function expand(path, seen) {
  if (seen.has(path)) return "";
  seen.add(path);
  return readFileSync(path, "utf8").replace(/^#include "(.+)"$/gm, (_, included) =>
    expand(join(dirname(path), included), seen),
  );
}

function withoutComments(code) {
  return code
    .split("\n")
    .map((line) => line.replace(/\/\/.*/, "").trim())
    .filter(Boolean)
    .join("\n");
}

export function shaderOf(path) {
  return { name: basename(path, ".wgsl"), code: withoutComments(expand(path, new Set())) };
}

function exportOf(path) {
  const shader = shaderOf(path);
  const identifier = shader.name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  return `export const ${identifier} = ${JSON.stringify(shader)};\n`;
}

export function embedShaders() {
  for (const area of readdirSync("src")) {
    const folder = join("src", area, "shaders");
    if (!existsSync(folder)) continue;
    const passes = readdirSync(folder).filter((file) => file.endsWith(".wgsl"));
    const source = passes.map((file) => exportOf(join(folder, file))).join("");
    writeFileSync(`${folder}.generated.ts`, source);
  }
}
