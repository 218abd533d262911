// A DICOM file's elements up to its pixels. Only the start of a file is read for them, since a
// series is put in order before any of its pixels are touched.
import { codecs } from "#codecs";
import { ARRAY_TYPES, bytesOf } from "../../../core/dtype.js";
import { swapBytes, textOf, viewOf } from "../../binary/bytes.js";
import { DEFLATE_RATIO } from "../../binary/compression.js";
import { corrupt } from "../../faults.js";
import { type ByteSource, readRange, readUpTo } from "../../binary/source.js";
import {
  DOUBLE_PIXELS,
  FLOAT_PIXELS,
  ITEM,
  ITEM_END,
  OPEN_LENGTH,
  PIXELS,
  SEQUENCE_END,
  type TagName,
  TAGS,
} from "./tags.js";

interface ValueTypes {
  SQ: DataSet[];
  UI: string;
  CS: string;
  OB: Uint8Array;
  OW: Uint16Array;
}

type ValueOf<Type> = Type extends keyof ValueTypes ? ValueTypes[Type] : number[];

/** An element that is empty is left out. */
export type DataSet = { [Name in TagName]?: ValueOf<(typeof TAGS)[Name][1]> };

export interface DicomHeader {
  elements: DataSet;
  syntax: string;
  /** The class of object that the file says it holds. A directory names it nowhere else. */
  fileClass?: string;
  littleEndian: boolean;
  /** Where the data set begins. The pixels' offset counts from there, after any inflating. */
  start: number;
  pixels?: { tag: number; type: string; offset: number; length: number };
}

const BIG_ENDIAN = "1.2.840.10008.1.2.2";
export const DEFLATED = "1.2.840.10008.1.2.1.99";

/** By tag, and for a private element by its maker and the tag without its block. */
const NAMES = new Map<number | string, TagName>(
  Object.entries(TAGS).map(([name, [tag, , maker]]) => [
    maker ? `${maker} ${tag}` : tag,
    name as TagName,
  ]),
);

const BINARY_TYPES = {
  OB: "uint8",
  OW: "uint16",
  US: "uint16",
  UL: "uint32",
  FL: "float32",
  FD: "float64",
} as const;

/** The types whose length takes four bytes. */
const LONG_TYPES = /^(O[BDFLVW]|S[QV]|U[CNRTV])$/;

const DEEPEST_NESTING = 64;
const LONGEST_MAKER = 64;

/** Thrown where the bytes that were read end before the header does. */
const NEEDS_MORE = new Error("the header goes on");

interface Encoding {
  explicit: boolean;
  littleEndian: boolean;
}

class ElementParser {
  at = 0;
  pixels: DicomHeader["pixels"];
  private readonly view: DataView;

  constructor(private readonly bytes: Uint8Array) {
    this.view = viewOf(bytes);
  }

  /** Steps over `length` bytes, and gives their offset. */
  private take(length: number): number {
    if (this.at + length > this.bytes.length) throw NEEDS_MORE;
    return (this.at += length) - length;
  }

  private readHead({ explicit, littleEndian }: Encoding): {
    tag: number;
    type: string;
    length: number;
  } {
    const { view, bytes } = this;
    const at = this.take(8);
    const tag = view.getUint16(at, littleEndian) * 0x10000 + view.getUint16(at + 2, littleEndian);
    if (!explicit || tag >= ITEM)
      return { tag, type: "", length: view.getUint32(at + 4, littleEndian) };
    const type = String.fromCharCode(bytes[at + 4], bytes[at + 5]);
    if (!/^[A-Z]{2}$/.test(type)) throw corrupt(`the element at byte ${at} has no valid type`);
    const length = LONG_TYPES.test(type)
      ? view.getUint32(this.take(4), littleEndian)
      : view.getUint16(at + 6, littleEndian);
    return { tag, type, length };
  }

  private readItems(length: number, encoding: Encoding, depth: number): DataSet[] {
    if (depth > DEEPEST_NESTING) throw corrupt("its sequences are nested without end");
    const items: DataSet[] = [];
    const end = length === OPEN_LENGTH ? Infinity : this.at + length;
    while (this.at < end) {
      const item = this.readHead(encoding);
      if (item.tag === SEQUENCE_END) break;
      if (item.tag !== ITEM) throw corrupt(`a sequence has no item at byte ${this.at}`);
      const itemEnd = item.length === OPEN_LENGTH ? Infinity : this.at + item.length;
      items.push(this.readSet(itemEnd, encoding, depth));
    }
    return items;
  }

  /** Steps over a sequence or fragments of open length, without a look inside its sized items. */
  private skipItems(encoding: Encoding, depth: number): void {
    if (depth > DEEPEST_NESTING) throw corrupt("its sequences are nested without end");
    for (let item; (item = this.readHead(encoding)).tag !== SEQUENCE_END;) {
      if (item.tag !== ITEM) throw corrupt(`a sequence has no item at byte ${this.at}`);
      if (item.length === OPEN_LENGTH) this.readSet(Infinity, encoding, depth);
      else this.take(item.length);
    }
  }

  private readValue(type: string, length: number, littleEndian: boolean): unknown {
    const at = this.take(length);
    if (type in BINARY_TYPES) {
      const dtype = BINARY_TYPES[type as keyof typeof BINARY_TYPES];
      const bytes = new Uint8Array(
        this.bytes.subarray(at, at + length - (length % bytesOf(dtype))),
      );
      if (!littleEndian) swapBytes(bytes, bytesOf(dtype));
      const values = new ARRAY_TYPES[dtype](bytes.buffer);
      if (values.length === 0) return undefined;
      return type.startsWith("O") ? values : Array.from(values);
    }
    const text = textOf(this.bytes.subarray(at, at + length))
      .replaceAll("\0", "")
      .trim();
    if (text === "") return undefined;
    if (type === "UI" || type === "CS") return text;
    // Some writers take the decimal comma from their locale.
    return text.split("\\").map((word) => Number(word.trim().replace(",", ".") || NaN));
  }

  /** Reads up to `end`, to the end of an item, or at the top to the pixels. */
  readSet(end: number, encoding: Encoding, depth: number): DataSet {
    const set: Record<string, unknown> = {};
    /** The maker of each private block, by the group and the block's number. */
    const makers = new Map<number, unknown>();
    while (this.at < end) {
      const { tag, type, length } = this.readHead(encoding);
      if (tag === ITEM_END && depth > 0) break;
      if (depth === 0 && [FLOAT_PIXELS, DOUBLE_PIXELS, PIXELS].includes(tag)) {
        this.pixels = { tag, type, offset: this.at, length };
        break;
      }
      const [group, number] = [tag >>> 16, tag & 0xffff];
      if (group % 2 === 1 && number < 0x100 && length <= LONGEST_MAKER) {
        makers.set(0x100 * group + number, this.readValue("CS", length, true));
        continue;
      }
      const name = NAMES.get(
        group % 2 === 1 ? `${makers.get(tag >>> 8)} ${tag - (number & 0xff00)}` : tag,
      );
      // Whoever did not know an element's type has left it in the default encoding.
      const inner = type === "UN" ? { explicit: false, littleEndian: true } : encoding;
      if (name && TAGS[name][1] === "SQ") set[name] = this.readItems(length, inner, depth + 1);
      else if (length === OPEN_LENGTH) this.skipItems(inner, depth + 1);
      else if (name) set[name] = this.readValue(TAGS[name][1], length, inner.littleEndian);
      else this.take(length);
    }
    return set;
  }

  /** The group 2, which says how the rest is encoded. */
  readFileGroup(): { syntax?: string; fileClass?: string } {
    const found: { syntax?: string; fileClass?: string } = {};
    while (this.at + 8 <= this.bytes.length && this.view.getUint16(this.at, true) === 2) {
      const { tag, length } = this.readHead({
        explicit: hasType(this.bytes, this.at),
        littleEndian: true,
      });
      const name = NAMES.get(tag);
      if (name)
        found[name === "fileClass" ? name : "syntax"] = this.readValue(
          "UI",
          length,
          true,
        ) as string;
      else this.take(length);
    }
    return found;
  }
}

/** Files say wrongly whether their types are explicit, so the first element decides. */
function hasType(bytes: Uint8Array, at: number): boolean {
  return /^[A-Z]{2}$/.test(String.fromCharCode(bytes[at + 4], bytes[at + 5]));
}

const FIRST_READ = 1 << 14;

/** The headers of the largest multi-frame files take some tens of megabytes. */
const LARGEST_HEADER = 1 << 28;

/** Parses ever longer starts of some bytes. `end` is infinite while more may follow. */
async function parseStart<T>(
  read: (length: number) => Promise<Uint8Array>,
  parse: (parser: ElementParser, bytes: Uint8Array, end: number) => T,
): Promise<T> {
  for (let length = FIRST_READ; ; length *= 4) {
    const bytes = await read(length);
    const isAll = bytes.length < length;
    try {
      return parse(new ElementParser(bytes), bytes, isAll ? bytes.length : Infinity);
    } catch (error) {
      if (error !== NEEDS_MORE) throw error;
      if (isAll || length >= LARGEST_HEADER)
        throw corrupt("the file is cut short inside its header, or is no DICOM");
    }
  }
}

/** The first `length` bytes of a data set that is deflated as a whole, or fewer if it ends. */
export async function inflateDataSet(
  source: ByteSource,
  start: number,
  length: number,
): Promise<Uint8Array> {
  const packed = await readRange(source, start);
  return codecs.unpackDeflate([packed], Math.min(length, packed.length * DEFLATE_RATIO), true);
}

const PREAMBLE_BYTES = 132;

export async function readHeader(source: ByteSource): Promise<DicomHeader> {
  const {
    syntax = "",
    fileClass,
    start,
  } = await parseStart(
    (length) => readUpTo(source, 0, length),
    (parser, bytes) => {
      if (textOf(bytes.subarray(PREAMBLE_BYTES - 4, PREAMBLE_BYTES)) === "DICM")
        parser.at = PREAMBLE_BYTES;
      else if (![2, 8].includes(bytes[0] + bytes[1])) throw corrupt("it does not begin as DICOM");
      return { ...parser.readFileGroup(), start: parser.at };
    },
  );
  return parseStart(
    (length) =>
      syntax === DEFLATED ? inflateDataSet(source, start, length) : readUpTo(source, start, length),
    (parser, bytes, end) => {
      const littleEndian = syntax === "" ? bytes[0] !== 0 : syntax !== BIG_ENDIAN;
      const elements = parser.readSet(end, { explicit: hasType(bytes, 0), littleEndian }, 0);
      return { elements, syntax, fileClass, littleEndian, start, pixels: parser.pixels };
    },
  );
}
