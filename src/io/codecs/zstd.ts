import { ZSTDDecoder } from "zstddec";
import { corrupt } from "../faults.js";

/** Zstandard, into at most `size` bytes. */
export async function unpackZstd(packed: Uint8Array, size: number): Promise<Uint8Array> {
  const decoder = new ZSTDDecoder();
  await decoder.init();
  const output = decoder.decode(packed, size);
  // The decoder reports an error by returning no bytes.
  if (output.length === 0) {
    throw corrupt(`the Zstandard data is damaged, or holds more than the ${size} bytes declared`);
  }
  return output;
}
