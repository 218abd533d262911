// Parses the markers at the start of a JPEG or JPEG-LS stream, so that it can be checked before
// decoding.
import { viewOf } from "../binary/bytes.js";
import { corrupt } from "../faults.js";

export interface JpegFrame {
  /** The marker's second byte, which names the coding process. */
  process: number;
  bits: number;
  height: number;
  width: number;
  channels: number;
}

export const [PROGRESSIVE, LOSSLESS, JPEG_LS] = [0xc2, 0xc3, 0xf7];
export const START_OF_SCAN = 0xda;

/** Each segment up to the first scan, without its marker and its length. */
export function* jpegSegments(file: Uint8Array): Generator<{ marker: number; body: Uint8Array }> {
  if (file[0] !== 0xff || file[1] !== 0xd8) throw corrupt("it does not begin as JPEG");
  for (let at = 2; at + 4 <= file.length;) {
    const marker = file[at + 1];
    if (file[at] !== 0xff || marker === 0xff) at++;
    else {
      const end = at + 2 + viewOf(file).getUint16(at + 2);
      yield { marker, body: file.subarray(at + 4, end) };
      if (marker === START_OF_SCAN) return;
      at = end;
    }
  }
}

function isFrameMarker(marker: number): boolean {
  return marker === JPEG_LS || (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker));
}

export function findJpegFrame(file: Uint8Array): JpegFrame {
  for (const { marker, body } of jpegSegments(file)) {
    if (!isFrameMarker(marker) || body.length < 6) continue;
    const [height, width] = [viewOf(body).getUint16(1), viewOf(body).getUint16(3)];
    return { process: marker, bits: body[0], height, width, channels: body[5] };
  }
  throw corrupt("the file ends before its picture begins");
}

/** Names a kind of JPEG that the ordinary decoders do not take. */
export function unusualJpeg({ process, bits }: JpegFrame): string | undefined {
  if (process === LOSSLESS) return "lossless JPEG";
  if (process === JPEG_LS) return "JPEG-LS";
  if (process > PROGRESSIVE) return "arithmetic or hierarchical JPEG";
  return bits === 8 ? undefined : `${bits}-bit JPEG`;
}
