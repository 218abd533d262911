// The kernels that print numbers, against JavaScript's own formatting.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { encodeOutlines, encodeTable } from "vicinal/io";
import { forAll } from "../support/checks.js";

const textOf = (bytes) => new TextDecoder().decode(bytes);
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);

const doubleText = (value) => (Object.is(value, -0) ? "-0" : String(value));

function singleText(value) {
  const rounded = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return String(rounded.find((short) => Math.fround(short) === value) ?? value);
}

async function assertPrints(values, expectedText) {
  const lines = textOf(await encodeTable({ values })).split("\n");
  assert.equal(lines.length, values.length + 2);
  for (let row = 0; row < values.length; row++) {
    assert.equal(lines[row + 1], expectedText(values[row]));
  }
}

/** The values, each with the floats just below and above it. */
function withNeighbours(values) {
  const Bits = values.BYTES_PER_ELEMENT === 8 ? BigUint64Array : Uint32Array;
  const one = Bits === Uint32Array ? 1 : 1n;
  const near = [...new Bits(values.buffer)].flatMap((bits) => [bits - one, bits, bits + one]);
  return new values.constructor(Bits.from(near).buffer);
}

const randomBytes = fc.noBias(fc.uint32Array({ minLength: 4096, maxLength: 4096 }));
const shortDecimals = (exponents) =>
  fc.array(
    fc
      .tuple(fc.integer(), fc.integer({ min: 0, max: 9 }), fc.integer(exponents))
      .map(([digits, cut, exponent]) => Number(`${Math.trunc(digits / 10 ** cut)}e${exponent}`)),
    { minLength: 500, maxLength: 500 },
  );
const SPECIAL = [0, -0, NaN, Infinity, -Infinity, Number.MAX_VALUE, 7.038531e-26, 3.4028235e38];
const POWERS = [
  ...range(-1074, 1023).map((exponent) => 2 ** exponent),
  ...range(-323, 308).map((exponent) => Number(`1e${exponent}`)),
];

for (const [Floats, expectedText, exponents] of [
  [Float64Array, doubleText, { min: -330, max: 300 }],
  [Float32Array, singleText, { min: -50, max: 30 }],
]) {
  describe(`a column in a ${Floats.name}`, () => {
    test("special values, and powers of two and ten with their neighbours", () =>
      assertPrints(withNeighbours(Floats.from([...SPECIAL, ...POWERS])), expectedText));

    test("the smallest subnormal numbers", () => {
      const least = Floats === Float64Array ? 2 ** -1074 : 2 ** -149;
      return assertPrints(
        Floats.from(range(1, 3000), (multiple) => multiple * least),
        expectedText,
      );
    });

    test("random bits", () =>
      forAll(randomBytes, ({ buffer }) => assertPrints(new Floats(buffer), expectedText)));

    test("short decimals and their neighbours", () =>
      forAll(fc.oneof(shortDecimals(exponents), shortDecimals({ min: -15, max: 15 })), (values) =>
        assertPrints(withNeighbours(Floats.from(values)), expectedText),
      ));

    test("binary fractions, whose last digit may be a tie", () =>
      forAll(randomBytes, (words) => {
        const whole = Floats === Float64Array ? 2 ** 49 : 0;
        const values = Floats.from(words, (word) => whole + (word >>> 10) / 2 ** (word & 15));
        return assertPrints(values, expectedText);
      }));
  });
}

describe("a column of integers", () => {
  const edges = [
    ...range(0, 64).map((exponent) => 2n ** BigInt(exponent)),
    ...range(0, 19).map((exponent) => 10n ** BigInt(exponent)),
  ].flatMap((edge) => [edge - 1n, edge, -edge]);
  const narrow = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array];
  for (const Integers of [...narrow, BigInt64Array, BigUint64Array]) {
    test(Integers.name, async () => {
      await assertPrints(Integers.from(edges, narrow.includes(Integers) ? Number : BigInt), String);
      await forAll(randomBytes, ({ buffer }) => assertPrints(new Integers(buffer), String));
    });
  }
});

test("a list of numbers and texts keeps its rows over many parts", async () => {
  const kinds = ["µm", "µm", 0.1, "µm", null, -0, 7n, "x".repeat(40), undefined];
  const texts = ["µm", "µm", "0.1", "µm", "", "-0", "7", "x".repeat(40), ""];
  const row = Uint32Array.from(range(0, 150_000)).subarray(1);
  const list = Array.from(row, (at) => kinds[at % kinds.length]);
  const lines = Array.from(row, (at) => `${at},${texts[at % texts.length]}\n`);
  assert.ok(textOf(await encodeTable({ row, list })) === `row,list\n${lines.join("")}`);
});

describe("outlines", () => {
  function outlinesOf(shapes) {
    const offsetsOf = (lists) => {
      let total = 0;
      return Uint32Array.from([0, ...lists.map(({ length }) => (total += length))]);
    };
    return {
      count: shapes.length,
      label: Uint32Array.from(shapes, (_, row) => row + 1),
      polygonOffsets: offsetsOf(shapes),
      ringOffsets: offsetsOf(shapes.flat()),
      pointOffsets: offsetsOf(shapes.flat(2)),
      xy: Float64Array.from(shapes.flat(4)),
    };
  }

  async function assertOutlines(shapes) {
    const outlines = outlinesOf(shapes);
    const features = shapes.map((polygons, row) => {
      const placed = polygons.map((rings) =>
        rings.map((ring) => ring.map(([x, y]) => [x + 0 * y, 0 * x + y])),
      );
      const geometry =
        placed.length === 1
          ? { type: "Polygon", coordinates: placed[0] }
          : { type: "MultiPolygon", coordinates: placed };
      return `\n${JSON.stringify({ type: "Feature", properties: { label: row + 1 }, geometry })}`;
    });
    assert.equal(
      textOf(await encodeOutlines(outlines, { format: "geojson" })),
      `{"type":"FeatureCollection","features":[${features.join()}\n]}\n`,
    );
    const svg = textOf(await encodeOutlines(outlines, { format: "svg", like: { shape: [1, 1] } }));
    const pathOf = (ring) => {
      const corners = ring.slice(0, -1).flat();
      return `M${corners.map((at) => at + 0.5).join(" ")}Z`;
    };
    assert.deepEqual(
      [...svg.matchAll(/ d="(.*)"/g)].map(([, path]) => path),
      shapes.map((polygons) => polygons.flat().map(pathOf).join("")),
    );
  }

  test("random shapes are written as JSON.stringify and String write them", () => {
    const few = (item) => fc.array(item, { maxLength: 4 });
    return forAll(few(few(few(few(fc.tuple(fc.double(), fc.double()))))), assertOutlines);
  });

  test("many shapes keep their points over several parts", () => {
    const ringOf = (row) => range(0, 40 + (row % 7)).map((at) => [row + at / 2, at / 3]);
    const polygonOf = (row) => range(0, row % 2).map((ring) => ringOf(row + ring));
    return assertOutlines(range(0, 1200).map((row) => range(0, row % 3).map(() => polygonOf(row))));
  });
});
