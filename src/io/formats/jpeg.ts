import { tooLarge } from "../../core/errors.js";
import { type Axis, axesMeta, pickCells, settleAxes, tellHeader } from "../grid/axes.js";
import { textOf } from "../binary/bytes.js";
import { findJpegFrame, jpegSegments, unusualJpeg } from "../codecs/jpeg-markers.js";
import { unpackJpeg } from "../codecs/jpeg.js";
import { exifOrientation } from "../grid/exif.js";
import { cutShort, unsupported } from "../faults.js";
import { noted, orientationNote } from "../notes.js";
import { type ByteSource, readRange } from "../binary/source.js";
import type { GridFile, ReadGridOptions } from "../types.js";

/** The decoder holds the picture twice as RGBA, in a memory of 2 GiB. */
const MAX_PIXELS = 200_000_000;

/** A block of 64 pixels takes a bit or more. */
const MOST_PIXELS_A_BYTE = 512;

export async function readGrid(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  const file = await readRange(source);
  const frame = findJpegFrame(file);
  const { height, width, channels } = frame;
  const unusual = unusualJpeg(frame) ?? (![1, 3].includes(channels) && "CMYK JPEG");
  if (unusual) {
    throw unsupported(
      `${unusual} is not read, only ordinary 8-bit grey and RGB JPEG: save it as PNG or TIFF`,
    );
  }
  if (width * height > MAX_PIXELS) {
    throw tooLarge(
      `the header promises ${height} × ${width} pixels, and the limit for JPEG is ` +
        `${MAX_PIXELS}: if that is right, save it as TIFF`,
    );
  }
  const leastBytes = Math.ceil((width * height) / MOST_PIXELS_A_BYTE);
  if (leastBytes > file.length) throw cutShort(leastBytes, file.length);
  const found: Axis[] = [
    { kind: "y", size: height },
    { kind: "x", size: width },
    { kind: "c", size: channels, colour: true },
  ];
  const axes = settleAxes(found, options);
  tellHeader(axes, "uint8", options);
  const cells = pickCells(await unpackJpeg(file, channels), axes, options);
  const exif = [...jpegSegments(file)].find(({ body }) => textOf(body.subarray(0, 4)) === "Exif");
  const notes = noted(orientationNote(exifOrientation(exif?.body.subarray(6))));
  return { ...cells, meta: { format: "jpeg", ...axesMeta(axes), ...notes } };
}
