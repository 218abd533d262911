import mozjpeg from "@jsquash/jpeg/codec/dec/mozjpeg_dec.js";
import { fromBase64 } from "../binary/bytes.js";
import { corrupt } from "../faults.js";
import { WASM } from "./jpeg-wasm.generated.js";

interface Decoder {
  decode(file: Uint8Array, rotate: boolean): ImageData | null;
}

let compiled: Promise<WebAssembly.Module> | undefined;

/**
 * Decodes an ordinary JPEG into grey or RGB samples. Each call makes a new decoder instance,
 * because one that has failed stays broken and its memory never shrinks.
 */
export async function unpackJpeg(file: Uint8Array, channels: number): Promise<Uint8Array> {
  const module = await (compiled ??= WebAssembly.compile(fromBase64(WASM)));
  const complaints: string[] = [];
  const decoder = await (mozjpeg as unknown as (settings: object) => Promise<Decoder>)({
    printErr: (line: string) => complaints.push(line),
    locateFile: (name: string) => name,
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: unknown) => void) {
      void WebAssembly.instantiate(module, imports).then(done);
      return {};
    },
  });
  let image;
  try {
    image = decoder.decode(file, false);
  } catch (error) {
    if (complaints.length === 0) throw error;
  }
  // For a truncated or damaged file the decoder invents the missing pixels, and only prints a
  // warning.
  const fault = complaints.find((line) => /premature|bad|instead of/i.test(line));
  if (!image || fault) throw corrupt(`the picture is damaged (${fault ?? complaints.at(-1)})`);
  const rgba = image.data;
  const data = new Uint8Array((rgba.length / 4) * channels);
  for (let from = 0, to = 0; to < data.length; from += 4) {
    for (let channel = 0; channel < channels; channel++) data[to++] = rgba[from + channel];
  }
  return data;
}
