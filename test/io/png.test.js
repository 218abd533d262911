import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { decodeGrid, encodeGrid, encodeImage } from "vicinal/io";
import { assertRefused } from "../support/checks.js";
import { fixture, fixtureBytes, pattern } from "../support/files.js";

const [GREY, RGB, PALETTE, GREY_ALPHA, RGBA] = [0, 2, 3, 4, 6];
const CHANNELS = { [GREY]: 1, [RGB]: 3, [PALETTE]: 1, [GREY_ALPHA]: 2, [RGBA]: 4 };

/** The pass of each pixel in a block of 8 × 8, as the standard draws it. */
const ADAM7 = [
  "16462646",
  "77777777",
  "56565656",
  "77777777",
  "36463646",
  "77777777",
  "56565656",
  "77777777",
];

const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");

function chunk(type, body) {
  const named = Buffer.concat([Buffer.from(type), body]);
  let crc = ~0;
  for (const byte of named) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return Buffer.concat([word(body.length), named, word(~crc >>> 0)]);
}

/** What each filter predicts, as the standard defines it. */
const PREDICTIONS = [
  () => 0,
  (left) => left,
  (_, up) => up,
  (left, up) => Math.floor((left + up) / 2),
  (left, up, corner) => {
    const error = (value) => Math.abs(left + up - corner - value);
    return [left, up, corner].sort((a, b) => error(a) - error(b))[0];
  },
];

/** Rows take the filters in turn, from one that the width picks. */
function makePng({ width, height, depth = 8, colour = GREY, interlaced = false, values, claim }) {
  const channels = CHANNELS[colour];
  const rows = [];
  for (const pass of interlaced ? "1234567" : "*") {
    let above = [];
    for (let y = 0; y < height; y++) {
      const bits = [...values.slice(y * width * channels, (y + 1) * width * channels)]
        .filter((_, i) => !interlaced || ADAM7[y % 8][Math.floor(i / channels) % 8] === pass)
        .map((value) => value.toString(2).padStart(depth, "0"))
        .join("");
      if (!bits) continue;
      const bytes = bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, "0"), 2));
      const [filter, step] = [(y + width) % 5, Math.ceil((channels * depth) / 8)];
      const predict = (i) =>
        PREDICTIONS[filter](bytes[i - step] ?? 0, above[i] ?? 0, above[i - step] ?? 0);
      rows.push(filter, ...bytes.map((byte, i) => byte - predict(i)));
      above = bytes;
    }
  }
  const size = (claim ?? [width, height]).map(word);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([...size, Buffer.of(depth, colour, 0, 0, Number(interlaced))])),
    ...(colour === PALETTE ? [chunk("PLTE", pattern(Uint8Array, 3 << depth))] : []),
    chunk("IDAT", deflateSync(Buffer.from(rows))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

test("every depth and colour type gives its stored values, interlaced or not", async () => {
  const kinds = [
    ...[1, 2, 4, 8, 16].map((depth) => ({ depth, colour: GREY })),
    ...[1, 2, 4, 8].map((depth) => ({ depth, colour: PALETTE })),
    ...[RGB, GREY_ALPHA, RGBA].flatMap((colour) => [8, 16].map((depth) => ({ depth, colour }))),
  ];
  const side = fc.integer({ min: 1, max: 19 });
  for (const { depth, colour } of kinds) {
    const property = fc.asyncProperty(
      side,
      side,
      fc.boolean(),
      async (width, height, interlaced) => {
        const channels = CHANNELS[colour];
        const length = width * height * channels;
        const values = Array.from({ length }, (_, i) => (i * i * 7919 + (i >> 1)) % 2 ** depth);
        const file = makePng({ width, height, depth, colour, interlaced, values });
        const grid = await decodeGrid(file, { channel: channels - 1 });
        assert.deepEqual(grid.shape, [height, width]);
        assert.deepEqual(
          [...grid.data],
          values.filter((_, i) => i % channels === channels - 1),
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 12 });
  }
});

test("equal colours read as grey, and colours that differ need a channel", async () => {
  const read = (values) => decodeGrid(makePng({ width: 2, height: 1, colour: RGBA, values }));
  assert.deepEqual([...(await read([5, 5, 5, 255, 9, 9, 9, 100])).data], [5, 9]);
  await assertRefused(read([5, 5, 5, 255, 9, 8, 9, 255]), "invalid-input", /\(channel 0 for red/);
  await assertRefused(read([0, 0, 0, 255, 0, 0, 0, 0]), "invalid-input", /3 for alpha/);
});

const withChunks = (file, ...chunks) =>
  Buffer.concat([file.subarray(0, 33), ...chunks, file.subarray(33)]);
const PAIR = makePng({ width: 2, height: 1, values: [0, 1] });

test("a palette of greys gives its greys, and one with colours its indices", async () => {
  const head = makePng({ width: 2, height: 1, colour: PALETTE, values: [0, 1] }).subarray(0, 33);
  const read = async (palette, options) => {
    const file = Buffer.concat([head, chunk("PLTE", Buffer.from(palette)), PAIR.subarray(33)]);
    const { data, meta } = await decodeGrid(file, options);
    return [...data, meta.indexed];
  };
  assert.deepEqual(await read([255, 255, 255, 0, 0, 0]), [255, 0, undefined]);
  assert.deepEqual(await read([255, 255, 255, 0, 0, 0], { raw: true }), [0, 1, true]);
  assert.deepEqual(await read([255, 255, 255, 0, 0, 0, 9, 0, 0]), [0, 1, true]);
});

test("a damaged chunk is left out if the picture does not need it", async () => {
  const damaged = (type) => withChunks(PAIR, chunk(type, Buffer.from("a\0b")).fill(7, 11));
  assert.deepEqual([...(await decodeGrid(damaged("tEXt"))).data], [0, 1]);
  await assertRefused(decodeGrid(damaged("PLTE")), "corrupt-file", /CRC/);
});

test("an orientation is told, and an animation needs its frame named", async () => {
  const exif = Buffer.from("4d4d002a00000008000101120003000000010006000000000000", "hex");
  const { meta } = await decodeGrid(withChunks(PAIR, chunk("eXIf", exif)));
  assert.match(meta.notes[0], /orientation 6/);
  const animated = withChunks(PAIR, chunk("acTL", Buffer.concat([word(2), word(0)])));
  await assertRefused(decodeGrid(animated), "invalid-input", /animation.*frame 0/);
  assert.deepEqual([...(await decodeGrid(animated, { frame: 0 })).data], [0, 1]);
});

test("a header that promises too much is refused", async () => {
  const claiming = (claim) => decodeGrid(makePng({ width: 1, height: 1, values: [1], claim }));
  await assertRefused(claiming([2e6, 2e6]), "too-large", /2000000 × 2000000/);
  await assertRefused(claiming([4e4, 4e4]), "corrupt-file", /cut short/);
  await assertRefused(claiming([1, 5]), "corrupt-file", /damaged|cut short/);
  await assertRefused(claiming([0, 1]), "corrupt-file", /1 × 0 pixels/);
});

test("a row with an unknown filter is refused", async () => {
  const head = makePng({ width: 1, height: 1, values: [1] }).subarray(0, 33);
  const rest = [chunk("IDAT", deflateSync(Buffer.of(5, 1))), chunk("IEND", Buffer.alloc(0))];
  await assertRefused(decodeGrid(Buffer.concat([head, ...rest])), "corrupt-file", /the filter 5/);
});

test("labels never wrap", async () => {
  const write = (data, shape = [1, 2]) => encodeGrid({ data, shape }, { format: "png" });
  const widest = await decodeGrid(await write(Uint32Array.of(65535, 256)));
  assert.deepEqual(widest.data, Uint16Array.of(65535, 256));
  for (const data of [Uint32Array.of(1, 65536), Int8Array.of(1, -1), Float32Array.of(1, 0.5)]) {
    await assertRefused(write(data), "unsupported-format", new RegExp(`has ${data[1]}: use .tif`));
  }
  await assertRefused(write(Uint8Array.of(1, 2), [2, 1, 1]), "unsupported-format", /2 × 1 × 1/);
});

test("a picture is written as RGBA", async () => {
  const file = await encodeImage({ data: pattern(Uint8ClampedArray, 24), width: 3, height: 2 });
  assert.deepEqual([...(await decodeGrid(file, { channel: 1 })).data], [7, 35, 63, 91, 119, 147]);
  const short = encodeImage({ data: new Uint8Array(6), width: 3, height: 2 });
  await assertRefused(short, "invalid-input", /4 bytes/);
});

test("JPEG is read in grey and in colour, and CMYK is refused", async () => {
  for (const [name, options] of [["grey.jpg"], ["progressive.jpg", { channel: 1 }]]) {
    const { data, shape } = await decodeGrid(fixture(name), options);
    assert.deepEqual(shape, [24, 40]);
    assert.ok(
      data.every((value, i) => Math.abs(value - Math.floor(i / 40) * 3 - (i % 40) * 4) < 4),
    );
  }
  await assertRefused(decodeGrid(fixtureBytes("progressive.jpg")), "invalid-input", /\(channel/);
  await assertRefused(decodeGrid(fixtureBytes("cmyk.jpg")), "unsupported-format", /grey and RGB/);
});
