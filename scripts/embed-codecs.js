// Embeds the WebAssembly of the JPEG and LAZ decoders in modules, so that it loads wherever the
// JavaScript does: in Node, in a page, and through any bundler without set-up.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const CODECS = {
  "src/io/formats/jpeg-wasm.generated.ts": "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm",
  "src/io/formats/las/laz-wasm.generated.ts": "laz-perf/lib/node/laz-perf.wasm",
};

export function embedCodecs() {
  const { resolve } = createRequire(import.meta.url);
  for (const [path, binary] of Object.entries(CODECS)) {
    const base64 = readFileSync(resolve(binary)).toString("base64");
    const text = `/*! ${binary}, Apache-2.0 */\nexport const WASM: string = "${base64}";\n`;
    if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text);
  }
}
