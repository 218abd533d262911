import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readMatrix } from "vicinal/node";
import { assertRefused } from "../support/checks.js";
import { scratchFolder } from "../support/files.js";

const MATRIX = [
  [0.5, 0, 0, 1.5],
  [0, 0.5, 0, -2.25],
  [0, 0, 1, 3],
  [0, 0, 0, 1],
];
const textOf = (rows, between = " ") => rows.map((row) => row.join(between)).join("\r\n");

function reader(context) {
  const path = join(scratchFolder(context), "pose.txt");
  return (text) => (writeFileSync(path, text), readMatrix(path));
}

test("a matrix may have a title, decimal commas or three rows", async (context) => {
  const read = reader(context);
  const three = MATRIX.slice(0, 3);
  for (const text of [
    `Scan 2 to scan 1:\n${textOf(MATRIX)}`,
    JSON.stringify(MATRIX),
    textOf(MATRIX, ","),
    textOf(MATRIX, ", "),
    textOf(MATRIX, ";").replaceAll(".", ","),
    textOf(three).replaceAll(".", ","),
    three.flat().join(" "),
  ]) {
    assert.deepEqual(await read(text), MATRIX, text);
  }
});

test("what is no matrix is refused with its cause", async (context) => {
  const read = reader(context);
  await assertRefused(read("1 0 0\n0 1 0\n0 0 1"), "corrupt-file", /holds 9 numbers, .* left out$/);
  await assertRefused(read(`${textOf(MATRIX)}\nRMS 0.1`), "corrupt-file", /holds "RMS"/);
});
