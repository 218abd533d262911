import { isShared } from "../../core/shared.js";
import { joinParts } from "../binary/bytes.js";
import type { Parts } from "../types.js";
import { unpackDeflate } from "./deflate.js";
import type { PlatformCodecs } from "./platform.js";

/** A browser unpacks each piece whole, so this bounds the memory that one can take. */
const PIECE_BYTES = 1 << 16;

export async function* through(
  parts: Parts,
  codec: CompressionStream | DecompressionStream,
): AsyncGenerator<Uint8Array> {
  const pieces = (async function* () {
    for await (const part of parts) {
      for (let at = 0; at < part.length; at += PIECE_BYTES) {
        const piece = part.subarray(at, at + PIECE_BYTES);
        yield isShared(piece) ? piece.slice() : piece;
      }
    }
  })();
  const input = new ReadableStream<BufferSource>({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(value as Uint8Array<ArrayBuffer>);
    },
  });
  const reader = input.pipeThrough(codec).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    // The codec would go on unpacking into its queue after the caller has stopped.
    reader.cancel().catch(() => {});
  }
}

export const codecs: PlatformCodecs = {
  unpackDeflate,
  inflate: (parts, wrapping) => through(parts, new DecompressionStream(wrapping)),
  deflate: (bytes) => joinParts(through([bytes], new CompressionStream("deflate"))),
};
