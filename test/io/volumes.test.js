// MetaImage, MRC and BMP, and the geometry of NIfTI and NRRD, on headers that are written by hand.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { regions } from "vicinal";
import { decodeCloud, decodeGrid, encodeGrid } from "vicinal/io";
import { assertRefused } from "../support/checks.js";
import { assertNear, pattern } from "../support/files.js";
import { bmpOf, metaImageOf, mrcOf } from "./writers/volumes.js";

const data = pattern(Int16Array, 24).map((value) => 5 * value - 300);
const bytes = () => Buffer.from(data.slice().buffer);
const notesOf = ({ meta }) => (meta.notes ?? []).join("\n");
const file = (name, ...parts) => new File(parts, name);
const roundTrip = async (grid, format, like) =>
  decodeGrid(await encodeGrid(grid, { format, like }));

describe("MetaImage", () => {
  const header = { NDims: 3, DimSize: "4 3 2", ElementType: "MET_SHORT" };

  test("gives its values however they are stored", async () => {
    const detached = (fields, ...parts) => [
      file("a.raw", ...parts),
      file("a.mhd", metaImageOf({ ...header, ...fields, ElementDataFile: "a.raw" })),
    ];
    for (const input of [
      metaImageOf(header, bytes()),
      metaImageOf({ ...header, ElementByteOrderMSB: "True" }, bytes().swap16()),
      metaImageOf({ ...header, CompressedData: "True" }, deflateSync(bytes())),
      metaImageOf({ ...header, BinaryData: "False" }, data.join(" ")),
      detached({}, bytes()),
      detached({ HeaderSize: 3 }, "abc", bytes()),
      detached({ HeaderSize: -1 }, "abcde", bytes()),
    ]) {
      const grid = await decodeGrid(input);
      assert.deepEqual([grid.shape, grid.data], [[2, 3, 4], data]);
    }
    const slices = metaImageOf({ ...header, ElementDataFile: "LIST" });
    await assertRefused(decodeGrid(slices), "unsupported-format", /several files/);
  });

  test("lists the direction of each axis in turn, in LPS", async () => {
    const placed = {
      ...header,
      TransformMatrix: "0 1 0 -1 0 0 0 0 1",
      Offset: "10 20 30",
      ElementSpacing: "1 2 3",
    };
    const like = await decodeGrid(metaImageOf(placed, bytes()));
    const result = { data: pattern(Uint32Array, 24), shape: like.shape };
    for (const grid of [
      like,
      ...(await Promise.all(
        ["mha", "mhd", "nii"].map((format) => roundTrip(result, format, like)),
      )),
    ]) {
      assert.deepEqual(grid.spacing, [3, 2, 1]);
      assertNear(grid.meta.affine.slice(0, 3), [
        [0, 2, 0, -10],
        [-1, 0, 0, -20],
        [0, 0, 3, 30],
      ]);
    }
  });

  test("applies its slope and offset", async () => {
    const line = { ElementToIntensityFunctionSlope: 2, ElementToIntensityFunctionOffset: 1 };
    const input = metaImageOf({ ...header, ...line }, bytes());
    assert.equal((await decodeGrid(input)).data[0], -599);
    assert.deepEqual((await decodeGrid(input, { raw: true })).data, data);
  });

  test("asks for a channel and for a frame", async () => {
    const series = metaImageOf(
      { ...header, NDims: 4, DimSize: "2 3 1 2", ElementNumberOfChannels: 2 },
      bytes(),
    );
    await assertRefused(decodeGrid(series), "invalid-input", /\(frame/);
    const grid = await decodeGrid(series, { frame: 1, channel: 1 });
    assert.deepEqual(
      grid.data,
      data.filter((_, i) => i >= 12 && i % 2),
    );
  });
});

describe("MRC", () => {
  const size = [4, 3, 2];
  const cell = { 40: [4.4, 6, 6] };

  test("gives its values in either byte order, after an extended header, and gzipped", async () => {
    for (const input of [
      mrcOf(data, size, 1, { words: { ...cell, 92: 10 } }),
      mrcOf(data, size, 1, { words: cell, bigEndian: true }),
      file("emd.map.gz", gzipSync(mrcOf(data, size, 1, { words: cell }))),
    ]) {
      const grid = await decodeGrid(input);
      assert.deepEqual(
        [grid.shape, grid.data, grid.spacing, grid.meta.unit],
        [[2, 3, 4], data, [3, 2, 1.1], "Å"],
      );
    }
  });

  test("has signed bytes, unless IMOD's flags or the maximum say otherwise", async () => {
    const first = async (words) =>
      (await decodeGrid(mrcOf(Uint8Array.of(200), [1, 1, 1], 0, { words }))).data[0];
    const imod = 1146047817;
    const kinds = [{}, { 152: [imod, 1] }, { 152: [imod, 0] }, { 76: [0, 200] }];
    assert.deepEqual(await Promise.all(kinds.map(first)), [-56, 72, 200, 200]);
    await assertRefused(decodeGrid(mrcOf(data, size, 4)), "unsupported-format", /mode 4 \(complex/);
  });

  test("from IMOD has IMOD's bytes and the sign of its origin", async () => {
    const read = (flags, options) => {
      const words = { 40: [2, 1, 1], 152: [1146047817, flags], 196: [-7, -8, -9] };
      return decodeGrid(mrcOf(Int8Array.of(-128, -127), [2, 1, 1], 0, { words }), options);
    };
    const originOf = ({ meta }) => meta.affine.slice(0, 3).map((row) => row[3]);
    assert.deepEqual((await read(1)).data, Uint8Array.of(0, 1));
    assert.deepEqual((await read(1, { raw: true })).data, Int8Array.of(-128, -127));
    assert.deepEqual(originOf(await roundTrip(await read(1), "mrc")), [7, 8, 9]);
    assert.deepEqual(originOf(await read(5)), [-7, -8, -9]);
  });

  test("that is named as a stack of images is a volume only if its axes say so", async () => {
    const tilts = file("tilts.st", mrcOf(data, size, 1, { words: cell }));
    await assertRefused(decodeGrid(tilts), "invalid-input", /frame.*axes zyx/);
    assert.deepEqual((await decodeGrid(tilts, { frame: 1 })).data, data.slice(12));
    assert.deepEqual((await decodeGrid(tilts, { axes: "zyx" })).spacing, [3, 2, 1.1]);
  });

  test("keeps the order of its axes and its first cell, also in a result", async () => {
    const words = { 16: [1, 2, 3], 28: [10, 10, 10], 40: [10, 20, 30], 64: [3, 1, 2] };
    const like = await decodeGrid(mrcOf(data, size, 1, { words }));
    const result = await roundTrip(
      { data: pattern(Uint32Array, 24), shape: like.shape },
      "mrc",
      like,
    );
    assert.deepEqual(result.data, pattern(Uint16Array, 24));
    for (const grid of [like, result]) {
      assert.deepEqual(grid.spacing, [2, 1, 3]);
      assertNear(grid.meta.affine.slice(0, 3), [
        [0, 1, 0, 2],
        [0, 0, 2, 6],
        [3, 0, 0, 3],
      ]);
    }
    const moved = await decodeGrid(mrcOf(data, size, 1, { words: { ...words, 196: [7, 8, 9] } }));
    assertNear(
      moved.meta.affine.map((row) => row[3]),
      [7, 8, 9, 1],
    );
  });

  test("a stack of volumes has frames, and one image has two axes", async () => {
    const stack = mrcOf(data, [2, 3, 4], 1, { words: { 28: [2, 3, 2], 88: 401 } });
    await assertRefused(decodeGrid(stack), "invalid-input", /2 time points/);
    assert.deepEqual((await decodeGrid(stack, { frame: 1 })).data, data.slice(12));
    assert.deepEqual((await roundTrip({ data, shape: [4, 6] }, "mrc")).shape, [4, 6]);
  });

  test("is written in ångströms, and in a type that holds every value", async () => {
    const grid = (values) => ({
      data: values,
      shape: [1, 2],
      spacing: [0.5, 2],
      meta: { unit: "nm" },
    });
    const again = await roundTrip(grid(Uint32Array.of(1, 70000)), "mrc");
    assert.deepEqual([again.data, again.spacing], [Float32Array.of(1, 70000), [5, 20]]);
    await assertRefused(
      roundTrip(grid(Uint32Array.of(1, 2 ** 24 + 1)), "mrc"),
      "unsupported-format",
      /16777217/,
    );
  });
});

describe("BMP", () => {
  const greys = (...levels) => levels.map((level) => [level, level, level]);
  const size = { width: 3, height: 2 };
  const read = async (header, body, options) => [
    ...(await decodeGrid(bmpOf({ ...size, ...header }, body), options)).data,
  ];
  const rows = [0, 1, 2, 9, 2, 2, 1, 9];

  test("has its bottom row first, unless its height is negative", async () => {
    const header = { bits: 8, palette: greys(0, 100, 255) };
    assert.deepEqual(await read(header, rows), [255, 255, 100, 0, 100, 255]);
    assert.deepEqual(await read({ ...header, height: -2 }, rows), [0, 100, 255, 255, 255, 100]);
  });

  test("gives packed and run-length pixels, the indices of colours, and channels", async () => {
    const palette = [
      [0, 0, 0],
      [255, 0, 0],
      [0, 9, 0],
    ];
    const indices = [2, 2, 1, 0, 1, 2];
    assert.deepEqual(
      await read({ bits: 4, palette }, [0x01, 0x20, 0, 0, 0x22, 0x10, 0, 0]),
      indices,
    );
    assert.deepEqual(
      await read({ bits: 8, palette, compression: 1 }, [0, 3, 0, 1, 2, 0, 0, 0, 2, 2, 1, 1, 0, 1]),
      indices,
    );
    assert.deepEqual(
      await read(
        { bits: 4, palette, compression: 2 },
        [0, 3, 0x01, 0x20, 0, 0, 1, 0x20, 2, 0x21, 0, 1],
      ),
      indices,
    );
    assert.deepEqual(
      await read({ bits: 1, palette: greys(0, 255) }, [0x80, 0, 0, 0, 0x60, 0, 0, 0]),
      [0, 255, 255, 255, 0, 0],
    );
    assert.deepEqual(
      await read({ bits: 24, width: 1 }, [1, 2, 3, 0, 4, 5, 6, 0], { channel: 0 }),
      [6, 3],
    );
  });

  test("whose runs end early has the first colour in the rest", async () => {
    const header = { width: 64, height: 64, bits: 8, palette: greys(0, 255), compression: 1 };
    const values = await read(header, [4, 1, 0, 0, 0, 1]);
    assert.deepEqual([values.indexOf(255), values.filter(Boolean).length], [63 * 64, 4]);
    await assertRefused(read(header, [4, 1, 0, 0]), "corrupt-file", /cut short/);
  });

  test("slices stack, are refused with a gap, and tell of a scanner's resolution", async () => {
    const slice = (z) =>
      file(`rec${z}.bmp`, bmpOf({ width: 1, height: 1, bits: 24, dotsAMetre: 1e5 }, [z, z, z, 0]));
    const gapped = [12, 7, 8, 9].map(slice);
    await assertRefused(decodeGrid(gapped), "invalid-input", /jumps from rec9.bmp to rec12.bmp/);
    const grid = await decodeGrid(gapped, { missingSlices: "nearest" });
    assert.deepEqual([...grid.data], [7, 8, 9, 9, 12, 12]);
    assert.match(notesOf(grid), /10 µm wide/);
    assert.deepEqual(
      [...(await decodeGrid(gapped, { missingSlices: "ignore" })).data],
      [7, 8, 9, 12],
    );
    assert.deepEqual([...(await decodeGrid([0, 3, 7, 10].map(slice))).data], [0, 3, 7, 10]);
    const png = file(
      "a.png",
      await encodeGrid({ data: Uint8Array.of(1), shape: [1, 1] }, { format: "png" }),
    );
    assert.match(notesOf(await decodeGrid([png, slice(1)])), /rec1.bmp did not belong/);
  });

  test("is not seen in a survey whose first point is a bench mark", async () => {
    assert.deepEqual(
      [...(await decodeCloud(file("a.csv", "BM1,1,2,3\nBM2,4,5,6\n"))).positions],
      [1, 2, 3, 4, 5, 6],
    );
  });
});

describe("NIfTI", () => {
  const cube = { data: new Uint8Array(500).fill(1), shape: [5, 10, 10] };

  test("that is sheared has its true volume, in each format that it is written in", async () => {
    const [sine, cosine] = [Math.sin, Math.cos].map((of) => of((25 * Math.PI) / 180));
    const affine = [
      [1, 0, 0, 0],
      [0, 1, sine, 0],
      [0, 0, cosine, 0],
      [0, 0, 0, 1],
    ];
    const like = await roundTrip({ ...cube, meta: { affine } }, "nii");
    assert.match(notesOf(like), /sheared by 25.0°.*assume right angles/);
    for (const format of ["nii", "nrrd", "mha", "tif"]) {
      const grid = await roundTrip(cube, format, like);
      assertNear((await regions(grid)).volume[0], 453.154);
      if (format !== "tif") assertNear(grid.meta.affine, affine);
    }
  });

  test("with a half turn as a quaternion has nibabel's affine", async () => {
    const header = Buffer.from(await encodeGrid(cube, { format: "nii" }));
    const [c, d] = [Math.cos, Math.sin].map((of) => of((17 * Math.PI) / 180));
    header.writeInt16LE(0, 254);
    // One step of float32 below, so that the squares fall short of 1.
    [0, c - 2 ** -24, d].forEach((part, i) => header.writeFloatLE(part, 256 + 4 * i));
    assertNear((await decodeGrid(header)).meta.affine.slice(0, 3), [
      [-1, 0, 0, 0],
      [0, 0.829038, 0.559193, 0],
      [0, 0.559193, -0.829038, 0],
    ]);
  });

  test("whose affine disagrees with its spacing says so", async () => {
    const header = Buffer.from(await encodeGrid(cube, { format: "nii" }));
    header.writeFloatLE(2, 80);
    assert.match(
      notesOf(await decodeGrid(header)),
      /spacing 1 × 1 × 2, but its affine has steps of 1 × 1 × 1/,
    );
  });
});

describe("NRRD", () => {
  const nrrd = (fields, body = bytes()) => {
    const all = { type: "short", dimension: 3, sizes: "4 3 2", encoding: "raw", ...fields };
    const lines = Object.entries(all).flatMap(([name, value]) =>
      value ? `${name}: ${value}\n` : [],
    );
    return decodeGrid(file("a.nrrd", `NRRD0004\n${lines.join("")}\n`, body));
  };

  test("takes its byte order in any case, and a skip of -1 with gzip", async () => {
    assert.deepEqual((await nrrd({ endian: "BIG" }, bytes().swap16())).data, data);
    const packed = gzipSync(Buffer.concat([Buffer.from("another header"), bytes()]));
    assert.deepEqual((await nrrd({ encoding: "gzip", "byte skip": -1 }, packed)).data, data);
  });

  test("gives a spacing as it was typed, in one unit", async () => {
    const turned = await nrrd({ "space directions": "(1,0,0) (0,1,0) (0,0,6.499999999999998)" });
    assert.deepEqual(turned.spacing, [6.5, 1, 1]);
    assert.deepEqual(
      (await nrrd({ spacings: "200 200 1", units: '"nm" "nm" "um"' })).spacing,
      [1000, 200, 200],
    );
    assert.match(notesOf(await nrrd({ spacings: "2 2 nan" })), /how far apart/);
  });

  test("names the field that it lacks", async () => {
    for (const name of ["type", "dimension", "sizes", "encoding"]) {
      await assertRefused(
        nrrd({ [name]: undefined }),
        "corrupt-file",
        new RegExp(`no ${name} field`),
      );
    }
  });
});

test("a file of no known format is told the formats of both kinds", async () => {
  await assertRefused(decodeGrid(file("a.what", "?")), "unsupported-format", /\.tif.*\.las/);
});
