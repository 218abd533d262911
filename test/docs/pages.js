// The manual's pages, parsed.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Lexer, walkTokens } from "marked";
import { ROOT } from "../../scripts/prepare.js";

export const PAGES = [".", "docs"]
  .flatMap((folder) => readdirSync(join(ROOT, folder)).map((name) => join(folder, name)))
  .filter((path) => path.endsWith(".md"));

/** A page's parts of these Markdown types, such as "code", "heading" and "link". */
export function partsOf(page, ...types) {
  const parts = [];
  walkTokens(Lexer.lex(readFileSync(join(ROOT, page), "utf8")), (token) => {
    if (types.includes(token.type)) parts.push(token);
  });
  return parts;
}
