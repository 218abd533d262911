import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../../scripts/prepare.js";
import { PAGES, partsOf } from "./pages.js";

/** As GitHub makes them. */
const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");

function leadsSomewhere(page, href) {
  const [path, anchor] = href.split("#");
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(join(ROOT, target))) return false;
  return !anchor || partsOf(target, "heading").map(anchorOf).includes(anchor);
}

test("every relative link leads to a file, and to a heading in it", () => {
  const links = PAGES.flatMap((page) =>
    partsOf(page, "link", "image").map(({ href }) => [page, href]),
  ).filter(([, href]) => !URL.canParse(href));
  assert.ok(links.length > 0);
  assert.deepEqual(
    links.filter((link) => !leadsSomewhere(...link)),
    [],
  );
});
