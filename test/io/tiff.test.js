// Every tag that bears on a TIFF's values or geometry is applied, or named in a note or a refusal.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { otsu, regions } from "vicinal";
import { decodeGrid, encodeGrid } from "vicinal/io";
import { readGrid } from "vicinal/node";
import { assertRefused } from "../support/checks.js";
import { assertNear, fixtureBytes, scratchFolder } from "../support/files.js";
import { description, omeXml, resolution, TAG, tiffOf } from "./writers/tiff.js";

const page = (value, ...tags) => ({ shape: [2, 2], data: new Uint8Array(4).fill(value), tags });
const row = (data, ...tags) => ({ shape: [1, data.length], data, tags });
const read = (pages, options) => decodeGrid(tiffOf(...[pages].flat()), options);
const notesOf = ({ meta }) => (meta.notes ?? []).join("\n");
const firstOfEach = ({ data }) => [...data].filter((_, i) => i % 4 === 0);
const sizesOf = async (grid, options) => [...(await regions(grid, options)).size];

const STEPS = 'PhysicalSizeX="0.5" PhysicalSizeY="0.5" PhysicalSizeZ="2"';

describe("Micro-Manager", () => {
  const ome = description(omeXml([[`SizeZ="2" ${STEPS}`, '<TiffData IFD="0" PlaneCount="2"/>']]));
  const imageJ = description("ImageJ=1.51\nslices=2\nunit=um\nspacing=2.0");

  test("stacks have their spacing, with both descriptions or with ImageJ's alone", async () => {
    for (const texts of [[ome, imageJ], [imageJ, ome], [imageJ]]) {
      const grid = await read([page(1, ...texts, ...resolution(20000, 3)), page(1)]);
      assert.deepEqual([grid.spacing, grid.meta.unit], [[2, 0.5, 0.5], "µm"]);
      assert.equal((await regions(grid)).volume[0], 4);
    }
  });

  test("slices in centimetres keep their unit, and a print resolution is none", async () => {
    for (const texts of [[], [description("ImageJ=1.51\n")]]) {
      const grid = await read(page(1, ...texts, ...resolution(20000, 3)));
      assert.deepEqual([grid.spacing, grid.meta.unit], [[5e-5, 5e-5], "cm"]);
      assert.equal((await read(page(1, ...texts, ...resolution(118, 3)))).spacing, undefined);
    }
    assert.match(notesOf(await read(page(1, ...resolution(2540, 2)))), /print resolution.*10 µm/);
  });
});

describe("OME's planes", () => {
  test("lie where TiffData says, for each position", async () => {
    const planes = (first) =>
      [0, 1, 2].map((t) => `<TiffData FirstT="${t}" IFD="${first + 2 * t}"/>`).join("");
    const xml = omeXml([0, 1].map((first) => ['SizeT="3"', planes(first)]));
    const pages = [page(10, description(xml)), ...[20, 11, 21, 12, 22].map((value) => page(value))];
    const frames = (series) =>
      Promise.all([0, 1, 2].map(async (frame) => (await read(pages, { frame, series })).data[0]));
    assert.deepEqual(
      [await frames(0), await frames(1)],
      [
        [10, 11, 12],
        [20, 21, 22],
      ],
    );
    await assertRefused(
      read(pages, { frame: 0 }),
      "invalid-input",
      /2 images or positions.*\(series/,
    );
    await assertRefused(read(pages, { frame: 0, series: 2 }), "invalid-input", /no series 2/);
  });

  test("may belong to images of different sizes, or never have been recorded", async () => {
    const xml = omeXml([
      ["", '<TiffData IFD="0"/>'],
      ['SizeC="2"', '<TiffData IFD="1"/>'],
    ]);
    const pages = [page(1, description(xml)), row(Uint8Array.of(1, 2, 3))];
    assert.deepEqual((await read(pages, { series: 1, channel: 0 })).shape, [1, 3]);
    await assertRefused(read(pages, { series: 1, channel: 1 }), "invalid-input", /never recorded/);
  });

  const names = ["top & first.ome.tif", "b.ome.tif", "a.ome.tif"];
  const planes = names.map(
    (name, z) =>
      `<TiffData FirstZ="${z}" IFD="0"><UUID FileName="${name.replace("&", "&amp;")}">urn:${z}</UUID></TiffData>`,
  );
  const setXml = (uuid) => omeXml([[`SizeZ="3" ${STEPS}`, planes.join("")]], uuid);
  const pointer = (uuid) =>
    `<OME UUID="${uuid}"><BinaryOnly MetadataFile="set.companion.ome"/></OME>`;

  for (const [kind, xmlOf] of Object.entries({
    "in each file": setXml,
    "in a companion": pointer,
  })) {
    test(`may lie in a set of files, with the XML ${kind}`, async (context) => {
      const folder = scratchFolder(context);
      const contents = names.map((name, z) => [
        name,
        tiffOf(page(z, description(xmlOf(`urn:${z}`)))),
      ]);
      contents.push(["set.companion.ome", setXml("urn:set")]);
      for (const [name, bytes] of contents) writeFileSync(join(folder, name), bytes);
      const files = contents.map(([name, bytes]) => new File([bytes], name));
      const paths = [folder, ...names.map((name) => join(folder, name))];
      for (const grid of [
        await decodeGrid(files),
        ...(await Promise.all(paths.map((path) => readGrid(path)))),
      ]) {
        assert.deepEqual(
          [firstOfEach(grid), grid.shape, grid.spacing],
          [
            [0, 1, 2],
            [3, 2, 2],
            [2, 0.5, 0.5],
          ],
        );
      }
      await assertRefused(decodeGrid(files.slice(1)), "invalid-input", /top & first/);
    });
  }

  test("are in the file itself after it has been renamed", async () => {
    const xml = omeXml([
      ['SizeZ="2"', '<TiffData><UUID FileName="old.ome.tif">urn:1</UUID></TiffData>'],
    ]);
    const renamed = new File([tiffOf(page(4, description(xml)), page(5))], "new.ome.tif");
    assert.deepEqual(firstOfEach(await decodeGrid(renamed)), [4, 5]);
  });
});

describe("ImageJ", () => {
  const calibrated = (text) =>
    row(Uint16Array.of(31768, 33468), description(`ImageJ=1.54f\n${text}`));

  test("stores signed values through a calibration", async () => {
    const signed = calibrated("cf=0\nc0=-32768.0\nc1=1.0");
    assert.deepEqual((await read(signed)).data, Int16Array.of(-1000, 700));
    const raw = await read(signed, { raw: true });
    assert.deepEqual(raw.data, signed.data);
    assert.deepEqual(
      [...(await decodeGrid(await encodeGrid(raw, { format: "tif" }))).data],
      [-1000, 700],
    );
    assert.deepEqual([...(await read(calibrated("cf=0\nc0=1\nc1=0.5"))).data], [15885, 16735]);
  });

  test("applies a curve, and refuses one that it does not know", async () => {
    const curved = (text, options) =>
      read(row(Uint8Array.of(2, 3), description(`ImageJ=1.54f\n${text}`)), options);
    assert.deepEqual([...(await curved("cf=1\nc0=1\nc1=1\nc2=2")).data], [11, 22]);
    assert.deepEqual([...(await curved("cf=5\nc0=2\nc1=3")).data], [16, 54]);
    await assertRefused(curved("cf=21"), "unsupported-format", /function 21.*\(raw\)/);
    assert.deepEqual([...(await curved("cf=21", { raw: true })).data], [2, 3]);
  });

  test("may measure in inches", async () => {
    const grid = await read(page(1, description("ImageJ=1.11a\nunit=inch"), ...resolution(80, 1)));
    assert.deepEqual([grid.spacing, grid.meta.unit], [[0.0125, 0.0125], "inch"]);
  });
});

describe("cells without data", () => {
  const noData = (value) => [TAG.noData, "text", String(value)];

  test("are never foreground, nor in Otsu's threshold or a range", async () => {
    const mask = await read(row(Uint8Array.of(1, 1, 1, 1, 255, 255, 0, 1), noData(255)));
    assert.deepEqual(
      [await sizesOf(mask), await sizesOf(mask, { range: [1, 255] })],
      [
        [4, 1],
        [4, 1],
      ],
    );
    const heights = await read(row(Int16Array.of(-32768, 10, 11, 50, 51, 10), noData(-32768)));
    assert.deepEqual(await sizesOf(heights, { threshold: otsu(heights) }), [2]);
    assert.match(notesOf(heights), /no-data value -32768/);
    const floats = await read(row(Float32Array.of(-3.4028235e38, 1), noData("-3.40282e+38")));
    assert.deepEqual([...floats.data], [NaN, 1]);
  });

  test("stay marked in a result, and in a stack of slices", async () => {
    const slices = [Uint8Array.of(1, 2), Uint8Array.of(9, 3)].map((data) =>
      tiffOf(row(data, noData(9))),
    );
    assert.deepEqual((await decodeGrid(slices)).data, Float32Array.of(1, 2, NaN, 3));
    const written = await encodeGrid(await decodeGrid(slices[1]), { format: "tif" });
    assert.equal((await decodeGrid(written)).meta.noData, NaN);
  });

  test("are not the background of a mask", async () => {
    const data = Uint8Array.of(0, 7, 7);
    assert.deepEqual((await read(row(data, noData(0)))).data, data);
  });

  test("fill the tiles that are left out", async () => {
    const data = new Float32Array(256).fill(5);
    const tags = [[TAG.tileWidth, "short", 16], [TAG.tileHeight, "short", 16], noData(-9999)];
    const sparse = { shape: [32, 16], data, blocks: [data, null], tags };
    assert.deepEqual([...new Set((await read(sparse, { raw: true })).data)], [5, -9999]);
    assert.deepEqual([...new Set((await read(sparse)).data)], [5, NaN]);
  });
});

test("a turned map has the spacing of its matrix, and one in degrees says so", async () => {
  const [sine, cosine] = [0.5, Math.sqrt(0.75)];
  const matrix = [
    20 * cosine,
    10 * sine,
    0,
    100,
    20 * sine,
    -10 * cosine,
    0,
    200,
    ...Array(7).fill(0),
    1,
  ];
  assertNear((await read(page(1, [TAG.transformation, "double", matrix]))).spacing, [10, 20]);
  const degrees = page(
    1,
    [TAG.pixelScale, "double", [1, 1, 0]],
    [TAG.geoKeys, "short", [1, 1, 0, 1, 1024, 0, 1, 2]],
  );
  assert.match(notesOf(await read(degrees)), /in degrees/);
});

describe("colours and codecs", () => {
  const yCbCr = [TAG.photometric, "short", 6];
  const inJpeg = (stream, shape, ...tags) => ({
    shape,
    data: stream,
    tags: [[TAG.compression, "short", 7], ...tags],
  });

  test("YCbCr is read as red, green and blue", async () => {
    const red = {
      shape: [1, 1, 3],
      data: Uint8Array.of(76, 85, 255),
      tags: [yCbCr, [TAG.subsampling, "short", [1, 1]]],
    };
    const channels = await Promise.all(
      [0, 1, 2].map(async (channel) => (await read(red, { channel })).data[0]),
    );
    assert.deepEqual(channels, [254, 0, 0]);
    for (const [black, white, expected] of [
      [0, 255, 254],
      [16, 235, 76],
    ]) {
      const range = [black, white, 128, white, 128, white].flatMap((level) => [level, 1]);
      const tags = [...red.tags, [532, "rational", range]];
      assert.equal((await read({ ...red, tags }, { channel: 0 })).data[0], expected);
    }
    await assertRefused(read({ ...red, tags: [yCbCr] }), "unsupported-format", /subsampled/);

    const stream = fixtureBytes("progressive.jpg");
    const alone = await decodeGrid(stream, { channel: 0 });
    const { data } = await read(inJpeg(stream, [...alone.shape, 3], yCbCr), { channel: 0 });
    const apart = data.reduce((sum, value, i) => sum + Math.abs(value - alone.data[i]), 0);
    assert.ok(apart / data.length < 3, `${apart / data.length} levels apart`);
  });

  test("12-bit and lossless JPEG are refused by name", async () => {
    const frame = (process, bits) =>
      Uint8Array.of(255, 216, 255, process, 0, 11, bits, 0, 2, 0, 2, 1, 1, 17, 0);
    await assertRefused(
      read({ ...inJpeg(frame(0xc1, 12), [2, 2]), bits: 12 }),
      "unsupported-format",
      /12-bit JPEG/,
    );
    await assertRefused(
      read({ ...inJpeg(frame(0xc3, 16), [2, 2]), bits: 16 }),
      "unsupported-format",
      /lossless JPEG/,
    );
  });

  test("a fax page that lacks rows is refused", async () => {
    // Each bit of 1 is a row like the one above.
    const fax = (rows) => ({
      shape: [rows, 10000],
      bits: 1,
      data: Uint8Array.of(255, 255),
      tags: [[TAG.compression, "short", 4]],
    });
    assert.deepEqual((await read(fax(16))).shape, [16, 10000]);
    for (const rows of [17, 10000])
      await assertRefused(read(fax(rows)), "corrupt-file", /strip|cut short/);
  });

  test("what is not applied is told", async () => {
    for (const [tag, note] of [
      [[TAG.orientation, "short", 4], /orientation 4/],
      [[TAG.photometric, "short", 0], /lowest value as white/],
    ]) {
      assert.match(notesOf(await read(page(1, tag))), note);
    }
    const exif = Buffer.from(
      "\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0",
      "latin1",
    );
    const photo = fixtureBytes("grey.jpg");
    assert.match(
      notesOf(await decodeGrid(Buffer.concat([photo.subarray(0, 2), exif, photo.subarray(2)]))),
      /orientation 6/,
    );
  });
});

test("GDAL's scale and offset are those of the chosen band", async () => {
  const items = [0.5, 0.25].map(
    (scale, band) =>
      `<Item name="SCALE" sample="${band}" role="scale">${scale}</Item>` +
      `<Item name="OFFSET" sample="${band}" role="offset">1</Item>`,
  );
  const tags = [[TAG.gdalMetadata, "text", items.join("")]];
  const bands = { shape: [1, 1, 2], data: Uint8Array.of(8, 8), tags };
  assert.deepEqual([...(await read(bands, { channel: 1 })).data], [3]);
  assert.deepEqual([...(await read(bands, { channel: 1, raw: true })).data], [8]);
});

test("a palette of greys gives its greys, but not where ImageJ only displays with it", async () => {
  const falling = Array.from({ length: 768 }, (_, at) => 257 * (255 - (at % 256)));
  const palette = [
    [TAG.photometric, "short", 3],
    [320, "short", falling],
  ];
  assert.equal((await read(page(5, ...palette))).data[0], 250);
  assert.equal((await read(page(5, ...palette, description("ImageJ=1.54f")))).data[0], 5);
});

test("an electron microscope's own tag gives the size of a pixel", async () => {
  for (const [code, text] of [
    [34682, "[Scan]\r\nPixelWidth=2.5e-009\r\nPixelHeight=2.5e-009\r\n"],
    [34680, "[Scan]\r\nPixelWidth=2.5e-009\r\nPixelHeight=2.5e-009\r\n"],
    [34118, "0\r\nAP_IMAGE_PIXEL_SIZE\r\nImage Pixel Size = 2500 pm\r\n"],
  ]) {
    const { spacing, meta } = await read(page(1, [code, "text", text], ...resolution(68, 3)));
    assert.deepEqual([spacing, meta.unit], [[2.5, 2.5], "nm"]);
  }
});

test("pages whose companion is missing are not taken for slices unasked", async () => {
  const pages = [page(1, description('<OME><BinaryOnly MetadataFile="a.ome"/></OME>')), page(2)];
  await assertRefused(read(pages), "invalid-input", /a.ome.*\(axes\)/);
  assert.deepEqual(firstOfEach(await read(pages, { axes: "zyx" })), [1, 2]);
});
