import { unsupported } from "../../faults.js";
import type { BlockDecoder } from "../../binary/lines.js";

async function detectedDecoder(bytes: Uint8Array): Promise<BlockDecoder> {
  const [{ detect }, { TextDecoder, normalizeEncoding }] = await Promise.all([
    import("chardet"),
    import("@exodus/bytes/encoding.js"),
  ]);
  const name = detect(bytes);
  const encoding = name && normalizeEncoding(name);
  if (!encoding || encoding === "replacement")
    throw unsupported(`text in ${name ?? "this encoding"} is not read: save it as UTF-8`);
  return new TextDecoder(encoding);
}

/** Decodes UTF-8, and has the encoding detected from the first block that is something else. */
export function textDecoder(): BlockDecoder {
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  let other: BlockDecoder | undefined;
  return {
    async decode(block, options) {
      try {
        if (!other) return utf8.decode(block, options);
      } catch {
        other = await detectedDecoder(block);
      }
      return other.decode(block, options);
    },
  };
}
