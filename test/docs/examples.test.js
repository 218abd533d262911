// Runs the manual's scripts and commands as a reader would, each block in a folder of its own.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { ROOT } from "../../scripts/prepare.js";
import { MAIN } from "../support/command.js";
import { scratchFolder } from "../support/files.js";
import { writeInputs } from "./inputs.js";
import { PAGES, partsOf } from "./pages.js";

const LOADERS = { js: "js", javascript: "js", ts: "ts", typescript: "ts" };

/** Not those that name a server or run until they are stopped: they have tests of their own. */
const COMMAND = /^(?:npx )?(vicinal (?!view|worker|.*--queue).*)/gm;

/** What the recipes must find in the generated files. */
const FINDINGS = {
  "docs/recipes.md": ["mean Dice 0.8", "survey.laz: 3 clusters"],
  "docs/meshes.md": ["PASS: all are within", "20,000 points lie from"],
  "docs/terrain.md": ["roofs.laz: 5 clusters", "and fill 91", "of west.laz"],
  "docs/relating.md": [
    "A01_D.tif: 20 labels",
    "12 tracks so far",
    "lesion-wise Dice 0.",
    "29 components",
  ],
};

async function run(cwd, program, ...args) {
  const env = { ...process.env, NODE: process.execPath, MAIN };
  const { stdout } = await promisify(execFile)(program, args, { cwd, env, timeout: 120_000 });
  return stdout.trim().replaceAll("\n", ", ");
}

function assertPrinted(output, expected) {
  let rest = `, ${output}, `;
  for (const text of expected) {
    const at = rest.indexOf(`, ${text}, `);
    assert.ok(at >= 0, `"${text}" was not printed in its turn: ${output}`);
    rest = rest.slice(at + 2 + text.length);
  }
}

async function runScript(folder, { lang, text }) {
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/vicinal"));
  symlinkSync(realpathSync(join(ROOT, "node_modules/three")), join(folder, "node_modules/three"));
  writeFileSync(join(folder, "example.mjs"), transformSync(text, { loader: LOADERS[lang] }).code);
  const output = await run(folder, process.execPath, "example.mjs");
  assertPrinted(output, text.match(/(?<=\/\/ => ).*/g) ?? []);
  return output;
}

function commandsIn({ lang, text }) {
  const lines = lang === "sh" ? text.replaceAll("\\\n", " ").matchAll(COMMAND) : [];
  return Array.from(lines, ([, line]) => line).join("\n");
}

function runCommands(folder, block) {
  const script = `vicinal() { "$NODE" "$MAIN" "$@"; }\n${commandsIn(block)}`;
  return run(folder, "sh", "-ec", script);
}

test("the manual's examples", async (context) => {
  const inputs = scratchFolder(context);
  await writeInputs((name) => join(inputs, name));
  for (const page of PAGES) {
    const blocks = partsOf(page, "code").filter((code) => LOADERS[code.lang] || commandsIn(code));
    if (blocks.length === 0) continue;
    await context.test(page, async (context) => {
      const outputs = [];
      for (const block of blocks) {
        const folder = scratchFolder(context);
        cpSync(inputs, folder, { recursive: true });
        outputs.push(await (LOADERS[block.lang] ? runScript : runCommands)(folder, block));
      }
      for (const finding of FINDINGS[page] ?? [])
        assert.ok(
          outputs.some((output) => output.includes(finding)),
          `nothing printed "${finding}"`,
        );
    });
  }
});
