// Where the strips or tiles of a page lie.
import { corrupt, cutShort, unsupported } from "../../faults.js";
import { checkRange, type ByteSource } from "../../binary/source.js";
import { listAt, numberAt, type Page, PHOTOMETRIC, TAGS } from "./pages.js";
import { compressionOf, JPEG, NONE } from "./unpack.js";

export interface Blocks {
  width: number;
  height: number;
  isTiled: boolean;
  /** Samples a pixel inside one block. */
  samples: number;
  compression: number;
  offsets: number[];
  byteCounts: number[];
}

export function rowBytesOf(page: Page, width: number, samples: number): number {
  return Math.ceil((width * samples * page.bits) / 8);
}

export function isYCbCr(page: Page): boolean {
  return numberAt(page, "photometric", 1) === PHOTOMETRIC.yCbCr && page.samples === 3;
}

/** Only the usual YCbCr is converted: 8 bits over their full range, with JPEG's weights. */
export function becomesRgb(page: Page): boolean {
  const isAt = (tag: "lumaWeights" | "blackAndWhite", usual: number[]): boolean => {
    const parts = listAt(page, tag);
    // Of a list of fractions, geotiff gives only every other one. Those tell the standards apart.
    return usual.every((value, i) => i % 2 || !(Math.abs(parts[i] / parts[i + 1] - value) > 1e-3));
  };
  return (
    isYCbCr(page) &&
    page.bits === 8 &&
    page.dtype === "uint8" &&
    isAt("lumaWeights", [0.299, 0.587, 0.114]) &&
    isAt("blackAndWhite", [0, 255, 128, 255, 128, 255])
  );
}

/** Finds a page's blocks, and checks that the file can hold them. */
export function findBlocks(source: ByteSource, page: Page): Blocks {
  const compression = numberAt(page, "compression", NONE);
  const { ratio } = compressionOf(page);
  const isSubsampled = String(listAt(page, "subsampling")) !== "1,1";
  if (isYCbCr(page) && compression !== JPEG && isSubsampled) {
    throw unsupported("TIFF with subsampled YCbCr colours is not read: save it as RGB");
  }
  const isTiled = page.directory.hasTag(TAGS.tileOffsets);
  const width = isTiled ? numberAt(page, "tileWidth") : page.width;
  const height = isTiled
    ? numberAt(page, "tileHeight")
    : Math.min(numberAt(page, "rowsPerStrip", 0) || Infinity, page.height);
  const offsets = listAt(page, isTiled ? "tileOffsets" : "stripOffsets");
  const byteCounts = listAt(page, isTiled ? "tileByteCounts" : "stripByteCounts");
  const [samples, planes] = page.planar ? [1, page.samples] : [page.samples, 1];
  const count = Math.ceil(page.width / width) * Math.ceil(page.height / height) * planes;
  if (offsets.length < count || byteCounts.length < count) {
    throw corrupt(`a page lists ${offsets.length} strips or tiles, and needs ${count}`);
  }
  for (let i = 0; i < count; i++) checkRange(source, offsets[i], byteCounts[i]);
  const rows = isTiled ? height * count : page.height * planes;
  const rowBytes = rowBytesOf(page, width, samples);
  const least = Math.ceil((rowBytes * rows) / ratio(rowBytes));
  const isSparse = count > 1 && byteCounts.includes(0);
  if (least > source.size && !isSparse) throw cutShort(least, source.size);
  return { width, height, isTiled, samples, compression, offsets, byteCounts };
}
