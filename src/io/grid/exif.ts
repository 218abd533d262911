import { viewOf } from "../binary/bytes.js";

const ORIENTATION_TAG = 274;

/** EXIF is a small TIFF, whose first directory may say how a viewer is to turn the picture. */
export function exifOrientation(exif: Uint8Array | undefined): number {
  if (!exif || exif.length < 8) return 1;
  const tiff = viewOf(exif);
  const littleEndian = exif[0] === 0x49;
  for (let at = tiff.getUint32(4, littleEndian) + 2; at + 12 <= tiff.byteLength; at += 12) {
    const tag = tiff.getUint16(at, littleEndian);
    if (tag >= ORIENTATION_TAG) {
      return tag === ORIENTATION_TAG ? tiff.getUint16(at + 8, littleEndian) : 1;
    }
  }
  return 1;
}
