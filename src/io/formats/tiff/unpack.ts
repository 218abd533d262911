// Each compression of a strip or tile. None unpacks more than the page declares.
import { getDecoder } from "geotiff";
import { findJpegFrame, unusualJpeg } from "../../codecs/jpeg-markers.js";
import { DEFLATE_RATIO } from "../../binary/compression.js";
import { corrupt, unsupported } from "../../faults.js";
import { numberAt, type Page, TAGS } from "./pages.js";

export const [NONE, JPEG] = [1, 7];

export interface BlockShape {
  width: number;
  /** The rows of a whole block, and those of them that lie in the page. */
  height: number;
  rows: number;
  rowBytes: number;
}

type Unpack = (
  packed: Uint8Array<ArrayBuffer>,
  block: BlockShape,
  page: Page,
) => Uint8Array | Promise<Uint8Array>;

interface Compression {
  /** The most that it can grow by. */
  ratio(rowBytes: number): number;
  /** For those that are not among the `PLAIN_CODECS`. */
  unpack?: Unpack;
}

async function unpackJpeg(...[packed, block, page]: Parameters<Unpack>): Promise<Uint8Array> {
  const frame = findJpegFrame(packed);
  const unusual = unusualJpeg(frame);
  if (unusual) throw unsupported(`${unusual} in TIFF is not read: save it with LZW or Deflate`);
  // A lone strip may be coded with rows of padding.
  if (frame.width * frame.channels !== block.rowBytes || frame.height > block.height + 32) {
    throw corrupt(`a strip or tile holds a picture of ${frame.height} × ${frame.width}`);
  }
  const JPEGTables = page.directory.getValue(TAGS.jpegTables);
  const decoder = await getDecoder(JPEG, { predictor: 1, JPEGTables } as never);
  return new Uint8Array(await decoder.decodeBlock(packed.buffer));
}

type FaxDecoders = Record<string, (...settings: unknown[]) => void>;

/**
 * utif2's public API decodes only whole files, and silently leaves missing rows blank. So this calls
 * its private fax decoders, and replaces `_writeBits` to count the rows that they finish. That is why
 * package.json pins utif2's exact version.
 */
async function unpackFax(...[packed, block, page]: Parameters<Unpack>): Promise<Uint8Array> {
  if (page.bits !== 1) throw corrupt("a fax page must have 1 bit");
  const fax = (await import("utif2")).default.decode as unknown as FaxDecoders;
  const { width, rows, rowBytes } = block;
  const output = new Uint8Array(rows * rowBytes);
  const writeBits = fax._writeBits;
  let done = 0;
  fax._writeBits = (row) => {
    if (done === rows || (row as number[]).length < width) return;
    writeBits((row as number[]).slice(0, width), output, 8 * rowBytes * done++);
  };
  const isTwoDimensional = (numberAt(page, "faxOptions", 0) & 1) === 1;
  const decode = fax[`_decodeG${numberAt(page, "compression")}`];
  try {
    decode(packed, 0, packed.length, output, 0, width, 1, isTwoDimensional);
  } finally {
    fax._writeBits = writeBits;
  }
  return output.subarray(0, done * rowBytes);
}

/** A row takes a bit or more. */
const FAX: Compression = { ratio: (rowBytes) => 8 * rowBytes, unpack: unpackFax };

const DEFLATE: Compression = { ratio: () => DEFLATE_RATIO };

const COMPRESSIONS: Record<number, Compression> = {
  [NONE]: { ratio: () => 1 },
  2: FAX,
  3: FAX,
  4: FAX,
  5: { ratio: () => 2800 },
  [JPEG]: { ratio: () => 4096, unpack: unpackJpeg },
  8: DEFLATE,
  32773: { ratio: () => 64 },
  32946: DEFLATE,
  50000: {
    ratio: () => 1e6,
    unpack: async (packed, { height, rowBytes }) =>
      (await import("../../codecs/zstd.js")).unpackZstd(packed, height * rowBytes),
  },
};

const NOT_READ: Record<number, string> = {
  6: "old-style JPEG",
  33003: "JPEG 2000",
  33005: "JPEG 2000",
  34712: "JPEG 2000",
  34887: "LERC",
  34925: "LZMA",
  50001: "WebP",
  50002: "JPEG XL",
};

export function compressionOf(page: Page): Compression {
  const code = numberAt(page, "compression", NONE);
  if (code in COMPRESSIONS) return COMPRESSIONS[code];
  const name = code in NOT_READ ? ` (${NOT_READ[code]})` : "";
  throw unsupported(`TIFF compression ${code}${name} is not read: save it with LZW or Deflate`);
}
