// Writes DICOM from the standard, with tags by their numbers and frames in each transfer syntax.
import { createRequire } from "node:module";
import { deflateRawSync } from "node:zlib";

const require = createRequire(import.meta.url);

export const SYNTAX = {
  implicit: "1.2.840.10008.1.2",
  explicit: "1.2.840.10008.1.2.1",
  deflated: "1.2.840.10008.1.2.1.99",
  bigEndian: "1.2.840.10008.1.2.2",
  rle: "1.2.840.10008.1.2.5",
  lossless: "1.2.840.10008.1.2.4.70",
  jpegLs: "1.2.840.10008.1.2.4.80",
  jpeg2000: "1.2.840.10008.1.2.4.90",
};

const DICTIONARY = {
  imageType: [0x00080008, "CS"],
  classId: [0x00080016, "UI"],
  instanceId: [0x00080018, "UI"],
  acquisitionTime: [0x00080032, "TM"],
  modality: [0x00080060, "CS"],
  seriesDescription: [0x0008103e, "LO"],
  referenced: [0x00081140, "SQ"],
  patientName: [0x00100010, "PN"],
  patientId: [0x00100020, "LO"],
  thickness: [0x00180050, "DS"],
  sliceSpacing: [0x00180088, "DS"],
  frameTime: [0x00181063, "DS"],
  regions: [0x00186011, "SQ"],
  unitX: [0x00186024, "US"],
  unitY: [0x00186026, "US"],
  stepX: [0x0018602c, "FD"],
  stepY: [0x0018602e, "FD"],
  privateNumber: [0x00191001, "UV"],
  seriesId: [0x0020000e, "UI"],
  seriesNumber: [0x00200011, "IS"],
  instanceNumber: [0x00200013, "IS"],
  position: [0x00200032, "DS"],
  orientation: [0x00200037, "DS"],
  frameContent: [0x00209111, "SQ"],
  planePosition: [0x00209113, "SQ"],
  planeOrientation: [0x00209116, "SQ"],
  dimensionIndices: [0x00209157, "UL"],
  volumePosition: [0x00209301, "FD"],
  volumeOrientation: [0x00209302, "FD"],
  volumePlanePosition: [0x0020930e, "SQ"],
  volumePlaneOrientation: [0x0020930f, "SQ"],
  organisation: [0x00209311, "CS"],
  samples: [0x00280002, "US"],
  photometric: [0x00280004, "CS"],
  planar: [0x00280006, "US"],
  frames: [0x00280008, "IS"],
  rows: [0x00280010, "US"],
  columns: [0x00280011, "US"],
  pixelSpacing: [0x00280030, "DS"],
  bits: [0x00280100, "US"],
  bitsStored: [0x00280101, "US"],
  signed: [0x00280103, "US"],
  padding: [0x00280120, "US"],
  paddingLimit: [0x00280121, "US"],
  intercept: [0x00281052, "DS"],
  slope: [0x00281053, "DS"],
  modalityTable: [0x00283000, "SQ"],
  tableDescriptor: [0x00283002, "US"],
  tableData: [0x00283006, "US"],
  pixelMeasures: [0x00289110, "SQ"],
  valueTransformation: [0x00289145, "SQ"],
  siemensMaker: [0x00290011, "LO"],
  siemensHeader: [0x00291110, "OB"],
  realWorldMapping: [0x00409096, "SQ"],
  realWorldIntercept: [0x00409224, "FD"],
  realWorldSlope: [0x00409225, "FD"],
  slideColumns: [0x00480006, "UL"],
  slideRows: [0x00480007, "UL"],
  detectors: [0x00540022, "SQ"],
  timeSlots: [0x00540070, "US"],
  sliceNumbers: [0x00540080, "US"],
  frameReferenceTime: [0x00541300, "DS"],
  gridMaker: [0x00650010, "LO"],
  gridSlices: [0x00651051, "SQ"],
  frameOffsets: [0x3004000c, "DS"],
  doseScale: [0x3004000e, "DS"],
  sharedGroups: [0x52009229, "SQ"],
  frameGroups: [0x52009230, "SQ"],
};

const OPEN = 0xffffffff;
const even = (bytes, pad = 0) => Buffer.concat([bytes, Buffer.alloc(bytes.length % 2, pad)]);

function number(value, size, syntax) {
  const bytes = Buffer.alloc(size);
  bytes[syntax === SYNTAX.bigEndian ? "writeUIntBE" : "writeUIntLE"](value, 0, size);
  return bytes;
}

function element(tag, type, body, syntax, length = body.length) {
  const head = [number(tag >>> 16, 2, syntax), number(tag & 0xffff, 2, syntax)];
  if (!type || syntax === SYNTAX.implicit) head.push(number(length, 4, syntax));
  else if (/O.|SQ|UV/.test(type)) head.push(Buffer.from(`${type}\0\0`), number(length, 4, syntax));
  else head.push(Buffer.from(type), number(length, 2, syntax));
  return Buffer.concat([...head, body]);
}

const item = (body, syntax) => element(0xfffee000, "", body, syntax);
const delimiter = (tag, syntax) => element(tag, "", Buffer.alloc(0), syntax);

/** Sequences at the top have open lengths, and those within them stated ones. */
function dataSet(values, syntax, isTop) {
  const present = Object.entries(DICTIONARY).filter(([name]) => values[name] !== undefined);
  return Buffer.concat(
    present.map(([name, [tag, type]]) => {
      const value = values[name];
      if (type === "US" || type === "UL") {
        const words = [value].flat().map((word) => number(word, type === "US" ? 2 : 4, syntax));
        return element(tag, type, Buffer.concat(words), syntax);
      }
      if (type === "FD")
        return element(tag, type, bytesOf(Float64Array.from([value].flat())), syntax);
      if (type === "OB") return element(tag, type, value, syntax);
      if (type === "UV") return element(tag, type, Buffer.alloc(8, value), syntax);
      if (type !== "SQ")
        return element(
          tag,
          type,
          even(Buffer.from([value].flat().join("\\")), type === "UI" ? 0 : 32),
          syntax,
        );
      const sets = [value].flat().map((set) => dataSet(set, syntax, false));
      if (!isTop)
        return element(tag, type, Buffer.concat(sets.map((set) => item(set, syntax))), syntax);
      const items = sets.flatMap((set) => [
        element(0xfffee000, "", set, syntax, OPEN),
        delimiter(0xfffee00d, syntax),
      ]);
      return element(
        tag,
        type,
        Buffer.concat([...items, delimiter(0xfffee0dd, syntax)]),
        syntax,
        OPEN,
      );
    }),
  );
}

const bytesOf = (data) => Buffer.from(data.slice().buffer);

function packRuns(plane) {
  const packed = [];
  for (let at = 0, run; at < plane.length; at += run) {
    for (run = 1; run < 128 && plane[at + run] === plane[at]; run++);
    packed.push(run > 1 ? 257 - run : 0, plane[at]);
  }
  return Buffer.from(packed);
}

function encodeRuns(frame, { samples = 1 }) {
  const [bytes, size] = [bytesOf(frame), frame.BYTES_PER_ELEMENT];
  const segments = Array.from({ length: samples * size }, (_, segment) => {
    const byte = Math.floor(segment / size) * size + size - 1 - (segment % size);
    return packRuns(bytes.filter((_, at) => at % (samples * size) === byte));
  });
  const head = new Uint32Array(16);
  head[0] = segments.length;
  segments.reduce((offset, segment, i) => (head[i + 1] = offset) + segment.length, 64);
  return Buffer.concat([bytesOf(head), ...segments]);
}

/** The first predictor at 16 bits, with a code of five bits for each size of a difference. */
function encodeLossless(frame, { rows, columns }) {
  let bits = "";
  frame.forEach((value, at) => {
    const predicted = at === 0 ? 0x8000 : frame[at % columns ? at - 1 : at - columns];
    const difference = ((value - predicted) << 16) >> 16;
    const size = 32 - Math.clz32(Math.abs(difference));
    const rest = difference < 0 ? difference + 2 ** size - 1 : difference;
    bits +=
      size.toString(2).padStart(5, "0") + (size % 16 ? rest.toString(2).padStart(size, "0") : "");
  });
  const scan = bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, "1"), 2));
  const segment = (marker, ...body) => [0xff, marker, 0, body.length + 2, ...body];
  return Buffer.from([
    ...[0xff, 0xd8],
    ...segment(0xc3, 16, rows >> 8, rows, columns >> 8, columns, 1, 1, 0x11, 0),
    ...segment(0xc4, 0, 0, 0, 0, 0, 17, ...Array(11).fill(0), ...Array(17).keys()),
    ...segment(0xda, 1, 1, 0, 1, 0, 0),
    ...scan.flatMap((byte) => (byte === 0xff ? [byte, 0] : byte)),
    ...[0xff, 0xd9],
  ]);
}

const quietly = { print() {}, printErr() {} };
const charls = await require("@cornerstonejs/codec-charls/wasmjs")({ ...quietly });
const openjpeg = await require("@cornerstonejs/codec-openjpeg/wasmjs")({ ...quietly });

function encodeWith(encoder, frame, { rows, columns, samples = 1, bits, signed }) {
  const facts = { width: columns, height: rows, bitsPerSample: bits, componentCount: samples };
  encoder.getDecodedBuffer({ ...facts, isSigned: signed === 1 }).set(bytesOf(frame));
  encoder.setInterleaveMode?.(samples > 1 ? 2 : 0);
  encoder.setDecompositions?.(1);
  encoder.encode();
  return Buffer.from(encoder.getEncodedBuffer());
}

const ENCODERS = {
  [SYNTAX.rle]: encodeRuns,
  [SYNTAX.lossless]: encodeLossless,
  [SYNTAX.jpegLs]: (...frame) => encodeWith(new charls.JpegLSEncoder(), ...frame),
  [SYNTAX.jpeg2000]: (...frame) => encodeWith(new openjpeg.J2KEncoder(), ...frame),
};

function pixelElement(data, values, { syntax, fragmentBytes = Infinity, stream }) {
  const encode = stream ? () => stream : ENCODERS[syntax];
  if (!encode) {
    const bytes = even(bytesOf(data));
    return element(0x7fe00010, "OW", syntax === SYNTAX.bigEndian ? bytes.swap16() : bytes, syntax);
  }
  const items = [item(Buffer.alloc(0))];
  const size = data.length / (values.frames ?? 1);
  for (let first = 0; first < data.length; first += size) {
    const packed = even(encode(data.subarray(first, first + size), values));
    for (let at = 0; at < packed.length; at += fragmentBytes)
      items.push(item(packed.subarray(at, at + fragmentBytes)));
  }
  return element(0x7fe00010, "OB", Buffer.concat([...items, delimiter(0xfffee0dd)]), syntax, OPEN);
}

/** `data` may be left out, for an object that is no image. `stream` is a frame that is compressed already. */
export function dicomOf(
  data,
  elements,
  { syntax = SYNTAX.explicit, bare = false, ...encoding } = {},
) {
  const kind = data && {
    bits: 8 * data.BYTES_PER_ELEMENT,
    signed: Number(data.constructor.name.startsWith("Int")),
    photometric: "MONOCHROME2",
  };
  const values = {
    imageType: "ORIGINAL",
    modality: "CT",
    seriesId: "2.25.1",
    ...kind,
    ...elements,
  };
  const pixels = data ? [pixelElement(data, values, { syntax, ...encoding })] : [];
  const body = Buffer.concat([dataSet(values, syntax, true), ...pixels]);
  if (bare) return body;
  const group = element(0x00020010, "UI", even(Buffer.from(syntax)), SYNTAX.explicit);
  return Buffer.concat([
    Buffer.alloc(128),
    Buffer.from("DICM"),
    group,
    syntax === SYNTAX.deflated ? deflateRawSync(body) : body,
  ]);
}

/** Siemens' CSA header, from entries that are lists of numbers. */
export function csaOf(entries) {
  const words = (...values) => bytesOf(Int32Array.from(values));
  const padded = (text, length) => Buffer.from(text.padEnd(length, "\0"));
  const parts = Object.entries(entries).flatMap(([name, values]) => [
    padded(name, 64),
    words(values.length, 0, 0, values.length + 1, 77),
    ...[...values.map((value) => `${value}\0`), ""].flatMap((text) => [
      words(text.length, text.length, 77, text.length),
      padded(text, 4 * Math.ceil(text.length / 4)),
    ]),
  ]);
  return Buffer.concat([Buffer.from("SV10"), words(0, Object.keys(entries).length, 77), ...parts]);
}
