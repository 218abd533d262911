import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { inspect } from "node:util";
import { label, otsu, regions } from "vicinal";
import { decodeGrid, encodeGrid } from "vicinal/io";
import { readGrid } from "vicinal/node";
import { assertRefused } from "../support/checks.js";
import { assertNear, fixtureBytes, pattern, scratchFolder } from "../support/files.js";
import { csaOf, dicomOf, SYNTAX } from "./writers/dicom.js";

const SIZE = { rows: 6, columns: 7 };
const AXIAL = { ...SIZE, orientation: [1, 0, 0, 0, 1, 0], pixelSpacing: [0.5, 0.25] };
const flat = (value) => new Uint16Array(42).fill(value);
const firstOfEach = ({ data }) => [...data].filter((_, i) => i % 42 === 0);
const notesOf = ({ meta }) => (meta.notes ?? []).join("\n");

/** Slices whose value is their place in the list, under names that say nothing. */
const slicesAt = (positions, elements = () => ({})) =>
  positions.map((position, z) => {
    const own = { ...AXIAL, position, instanceNumber: 90 - z, ...elements(z) };
    return new File([dicomOf(flat(z), own)], `IM${(7 * z + 3) % 11}`);
  });
const heights = (...list) => list.map((z) => [0, 0, z]);

describe("each transfer syntax gives the stored values", () => {
  const signed = pattern(Int16Array, 126).map((value) => 13 * value - 2000);
  const stack = { ...SIZE, frames: 3, privateNumber: 1, referenced: [{ rows: 1 }, {}] };
  for (const [name, syntax] of Object.entries(SYNTAX)) {
    test(name, async () => {
      for (const data of [signed, pattern(Uint16Array, 126).map((value) => 260 * value)]) {
        const grid = await decodeGrid(dicomOf(data, stack, { syntax }));
        assert.deepEqual([grid.shape, grid.data], [[3, 6, 7], data]);
      }
    });
  }

  test("frames in several fragments", async () => {
    for (const syntax of [SYNTAX.lossless, SYNTAX.jpegLs, SYNTAX.jpeg2000]) {
      assert.deepEqual(
        (await decodeGrid(dicomOf(signed, stack, { syntax, fragmentBytes: 24 }))).data,
        signed,
      );
    }
  });

  test("a file without a preamble", async () => {
    const bytes = dicomOf(signed, stack, { syntax: SYNTAX.implicit, bare: true });
    assert.deepEqual((await decodeGrid(bytes)).data, signed);
  });

  test("a header that is longer than the first read", async () => {
    const referenced = Array(3000).fill({ patientId: "0123456789" });
    for (const syntax of [SYNTAX.explicit, SYNTAX.deflated]) {
      assert.deepEqual(
        (await decodeGrid(dicomOf(signed, { ...stack, referenced }, { syntax }))).data,
        signed,
      );
    }
  });

  test("baseline JPEG", async () => {
    const stream = Buffer.from(fixtureBytes("grey.jpg"));
    const { data, shape } = await decodeGrid(stream);
    const size = { rows: shape[0], columns: shape[1] };
    const bytes = dicomOf(data, size, { syntax: "1.2.840.10008.1.2.4.50", stream });
    assert.deepEqual((await decodeGrid(bytes)).data, data);
  });

  test("colours, side by side or in planes", async () => {
    const rgb = pattern(Uint8Array, 126);
    const green = rgb.filter((_, i) => i % 3 === 1);
    const colour = { ...SIZE, samples: 3, photometric: "RGB" };
    for (const syntax of [SYNTAX.explicit, SYNTAX.bigEndian, SYNTAX.rle, SYNTAX.jpegLs]) {
      assert.deepEqual(
        (await decodeGrid(dicomOf(rgb, colour, { syntax }), { channel: 1 })).data,
        green,
      );
    }
    const planes = await decodeGrid(dicomOf(rgb, { ...colour, planar: 1 }), { channel: 1 });
    assert.deepEqual(planes.data, rgb.subarray(42, 84));
    const red = dicomOf(Uint8Array.of(76, 85, 255), {
      rows: 1,
      columns: 1,
      samples: 3,
      photometric: "YBR_FULL",
    });
    assert.equal((await decodeGrid(red, { channel: 0 })).data[0], 254);
  });

  test("unused bits are dropped, and masks of one bit unpacked across frames", async () => {
    const twelve = dicomOf(Int16Array.of(0x0fff, 0x7001), { rows: 1, columns: 2, bitsStored: 12 });
    assert.deepEqual((await decodeGrid(twelve)).data, Int16Array.of(-1, 1));
    const mask = dicomOf(Uint8Array.of(0b10110001, 0b1), {
      rows: 1,
      columns: 3,
      frames: 3,
      bits: 1,
    });
    assert.deepEqual([...(await decodeGrid(mask)).data], [1, 0, 0, 0, 1, 1, 0, 1, 1]);
  });

  test("what is not read is named", async () => {
    const stream = Buffer.from([255, 216, 255, 0xc1, 0, 11, 12, 0, 6, 0, 7, 1, 1, 17, 0]);
    for (const [suffix, name] of [
      ["51", /12-bit JPEG/],
      ["102", /MPEG/],
      ["110", /JPEG XL/],
    ]) {
      const bytes = dicomOf(flat(0), SIZE, { syntax: `1.2.840.10008.1.2.4.${suffix}`, stream });
      await assertRefused(decodeGrid(bytes), "unsupported-format", name);
    }
    await assertRefused(
      decodeGrid(dicomOf(undefined, { modality: "SR" })),
      "unsupported-format",
      /no image/,
    );
  });
});

describe("a series", () => {
  test("is ordered by position, and its labels lie on top of it", async (context) => {
    // The rows run along (0.6, 0.8, 0) and the columns down, so the normal is (-0.8, 0.6, 0).
    const orientation = [0.6, 0.8, 0, 0, 0, -1];
    const steps = [2, 0, 3, 1];
    const files = slicesAt(
      steps.map((step) => [10 - 2 * step, 20 + 1.5 * step, 30]),
      () => ({ orientation }),
    );
    const folder = scratchFolder(context);
    for (const file of files)
      writeFileSync(join(folder, file.name), Buffer.from(await file.arrayBuffer()));
    writeFileSync(join(folder, "README.txt"), "Exported for research");
    writeFileSync(join(folder, "REPORT"), dicomOf(undefined, { modality: "SR" }));
    mkdirSync(join(folder, "viewer"));
    const affine = [
      [-0.15, 0, 2, -10],
      [-0.2, 0, -1.5, -20],
      [0, -0.5, 0, 30],
      [0, 0, 0, 1],
    ];
    for (const scan of [await readGrid(folder), await decodeGrid(files)]) {
      assert.deepEqual(firstOfEach(scan), [1, 3, 0, 2]);
      assert.deepEqual(
        [scan.shape, scan.spacing, scan.meta.unit],
        [[4, 6, 7], [2.5, 0.5, 0.25], "mm"],
      );
      assertNear(scan.meta.affine, affine);
      const { labels } = await label(scan);
      for (const format of ["nii", "nrrd", "mha"]) {
        assertNear(
          (await decodeGrid(await encodeGrid(labels, { format, like: scan }))).meta.affine,
          affine,
        );
      }
    }
  });

  test("is rescaled slice by slice, in 16 bits where that is exact", async () => {
    const ct = slicesAt(heights(0, 1), () => ({ slope: 2, intercept: -1024 }));
    const scan = await decodeGrid(ct);
    assert.deepEqual([firstOfEach(scan), scan.data.constructor], [[-1024, -1022], Int16Array]);
    const raw = await decodeGrid(ct, { raw: true });
    assert.deepEqual([firstOfEach(raw), raw.meta.scale, raw.meta.intercept], [[0, 1], 2, -1024]);
    const wide = dicomOf(flat(65535), { ...SIZE, slope: 1, intercept: -1024 });
    assert.equal((await decodeGrid(wide)).data[0], 64511);
    const pet = slicesAt(heights(0, 1, 2), (z) => ({ slope: 0.25 * (z + 1), intercept: 0 }));
    assert.deepEqual(firstOfEach(await decodeGrid(pet)), [0, 0.5, 1.5]);
  });

  test("among several must be chosen, and so must a localiser's", async () => {
    const sideways = { orientation: [0, 1, 0, 0, 0, -1] };
    const files = slicesAt(heights(0, 1, 2, 0, 1, 0), (z) =>
      z < 3
        ? { seriesNumber: 7 }
        : { seriesNumber: 2, seriesId: "2.25.2", ...(z === 5 && sideways) },
    );
    await assertRefused(
      decodeGrid(files),
      "invalid-input",
      /3 series.*\(series 0 .*2 for CT number 7 with 3 × 6 × 7/,
    );
    const last = await decodeGrid(files, { series: 2 });
    assert.deepEqual([firstOfEach(last), last.meta.series], [[0, 1, 2], 3]);
    await assertRefused(decodeGrid(files, { series: 3 }), "invalid-input", /no series 3/);
    await assertRefused(
      decodeGrid(fixtureBytes("half.npy"), { series: 1 }),
      "invalid-input",
      /no series 1/,
    );
  });

  test("with a missing slice is refused, unless it is told what to do", async () => {
    const gapped = slicesAt(heights(0, 1, 2, 4, 5));
    await assertRefused(
      decodeGrid(gapped),
      "invalid-input",
      /2 mm after slice 2.*missingSlices nearest/,
    );
    const filled = await decodeGrid(gapped, { missingSlices: "nearest" });
    assert.deepEqual([firstOfEach(filled), filled.spacing[0]], [[0, 1, 2, 2, 3, 4], 1]);
    const closed = await decodeGrid(gapped, { missingSlices: "ignore" });
    assert.deepEqual([firstOfEach(closed), closed.spacing[0]], [[0, 1, 2, 3, 4], 1.25]);
    assert.equal(notesOf(await decodeGrid(slicesAt(heights(0, 0.33, 0.67, 1)))), "");
  });

  test("with two spacings is read onto the finer", async () => {
    const scan = await decodeGrid(slicesAt(heights(0, 2, 4, 10, 16)));
    assert.deepEqual([firstOfEach(scan), scan.spacing[0]], [[0, 1, 2, 2, 3, 3, 3, 4, 4], 2]);
    assert.equal((await regions(scan, { range: [3, 3] })).volume[0], 42 * 0.125 * 6);
  });

  test("of two stacks side by side is refused", async () => {
    const files = slicesAt([...heights(0, 1), [30, 0, 2], [30, 0, 3]]);
    await assertRefused(decodeGrid(files), "invalid-input", /to the side/);
  });

  test("passes over directories, private objects and spectra, but not a stripped image", async () => {
    const beside = (classId) => [
      ...slicesAt(heights(0, 1)),
      new File([dicomOf(undefined, { ...SIZE, classId })], "XX_0001"),
    ];
    const storage = "1.2.840.10008.5.1.4.1.1";
    for (const classId of ["1.2.840.10008.1.3.10", "1.3.46.670589.11.0.0.12.2", `${storage}.4.2`])
      assert.deepEqual(firstOfEach(await decodeGrid(beside(classId))), [0, 1]);
    await assertRefused(decodeGrid(beside(`${storage}.4`)), "corrupt-file", /no pixels/);
  });

  test("is found in the folders below a study", async (context) => {
    const study = scratchFolder(context);
    writeFileSync(join(study, "DICOMDIR"), dicomOf(undefined, {}));
    for (const seriesNumber of [1, 2]) {
      const folder = join(study, "DICOM", `S${seriesNumber}`);
      mkdirSync(folder, { recursive: true });
      for (const position of heights(0, 1, 2)) {
        const elements = { ...AXIAL, position, seriesNumber, seriesId: `2.25.${seriesNumber}` };
        writeFileSync(join(folder, `I${position[2]}`), dicomOf(flat(seriesNumber), elements));
      }
    }
    await assertRefused(readGrid(study), "invalid-input", /2 series.*1 for CT number 2 with 3 × 6/);
    assert.deepEqual(firstOfEach(await readGrid(study, { series: 1 })), [2, 2, 2]);
  });

  test("has its frames in the order of their times, whatever their numbers", async () => {
    for (const timeOf of [
      (z) => ({ frameReferenceTime: 60000 * (z >> 1) }),
      (z) => ({ acquisitionTime: `100${z >> 1}00.5` }),
    ]) {
      const files = slicesAt(heights(0, 1, 0, 1), timeOf);
      assert.deepEqual(firstOfEach(await decodeGrid(files, { frame: 0 })), [0, 1]);
    }
  });

  test("without positions has no frames, unless its axes say so", async () => {
    const files = slicesAt([undefined, undefined]);
    await assertRefused(decodeGrid(files, { frame: 0 }), "invalid-input", /axes tyx/);
    assert.deepEqual((await decodeGrid(files, { frame: 0, axes: "tyx" })).data, flat(1));
  });

  test("from a tilted gantry has its true volume", async () => {
    const scan = await decodeGrid(slicesAt([0, 1, 2].map((z) => [0, z, 2 * z])));
    assertNear((await regions(scan, { threshold: -1 })).volume[0], 126 * 0.5 * 0.25 * 2);
    assert.match(notesOf(scan), /sheared by 26.6°/);
  });

  test("that repeats its places has frames, and one that does so unevenly is refused", async () => {
    const files = slicesAt(heights(0, 1, 0, 1), (z) => ({ instanceNumber: z }));
    await assertRefused(decodeGrid(files), "invalid-input", /2 time points.*\(frame/);
    assert.deepEqual(firstOfEach(await decodeGrid(files, { frame: 1 })), [2, 3]);
    await assertRefused(decodeGrid(files.slice(1)), "invalid-input", /uneven numbers/);
  });

  test("counts a copied file once", async () => {
    const files = slicesAt(heights(0, 1), (z) => ({ instanceId: `2.25.${z}` }));
    assert.deepEqual((await decodeGrid([...files, new File([files[0]], "copy")])).shape, [2, 6, 7]);
  });

  test("without positions goes by its numbers, and says so", async () => {
    const scan = await decodeGrid(
      slicesAt([undefined, undefined, undefined], () => ({ thickness: 3 })),
    );
    assert.deepEqual(
      [firstOfEach(scan), scan.spacing],
      [
        [2, 1, 0],
        [3, 0.5, 0.25],
      ],
    );
    assert.match(notesOf(scan), /order of their numbers\n.*thickness, 3 mm/);
  });

  test("names the file that is cut short", async () => {
    const files = slicesAt(heights(0, 1, 2));
    files[1] = new File([files[1].slice(0, -9)], "cut");
    await assertRefused(decodeGrid(files), "corrupt-file", /^cut: .*cut short/);
  });

  test("keeps the patient out of results and messages", async () => {
    const patient = {
      patientName: "Secret^Name",
      patientId: "Secret7",
      seriesDescription: "Secret scan",
    };
    const files = slicesAt(heights(0, 1), (z) => ({ ...patient, seriesId: `2.25.4242${z}` }));
    const scan = await decodeGrid(files, { series: 0 });
    const written = await Promise.all(
      ["nii", "tif", "mha", "mrc", "nrrd"].map((format) => encodeGrid(scan, { format })),
    );
    const refusals = await Promise.all(
      [files, files[0].slice(0, 300)].map((input) =>
        decodeGrid(input).then(assert.fail, (error) => error),
      ),
    );
    const everything = inspect([scan.meta, refusals], { depth: null }) + Buffer.concat(written);
    assert.doesNotMatch(everything, /Secret|4242/);
  });
});

describe("a multi-frame file", () => {
  const data = Uint16Array.from({ length: 126 }, (_, i) => Math.floor(i / 42));

  test("is placed and scaled by its functional groups", async () => {
    const sharedGroups = {
      planeOrientation: { orientation: AXIAL.orientation },
      pixelMeasures: { pixelSpacing: [2, 3] },
    };
    const frameGroups = [8, 4, 0].map((z) => ({
      planePosition: { position: [1, 2, z] },
      valueTransformation: { slope: 10, intercept: z },
    }));
    for (const syntax of [SYNTAX.explicit, SYNTAX.implicit]) {
      const scan = await decodeGrid(
        dicomOf(data, { ...SIZE, frames: 3, sharedGroups, frameGroups }, { syntax }),
      );
      assert.deepEqual(
        [firstOfEach(scan), scan.spacing],
        [
          [20, 14, 8],
          [4, 2, 3],
        ],
      );
      assertNear(
        scan.meta.affine.map((row) => row[3]),
        [-1, -2, 0, 1],
      );
    }
  });

  test("of doses goes by its offsets and its scale", async () => {
    const dose = {
      ...AXIAL,
      frames: 3,
      position: [0, 0, 5],
      frameOffsets: [0, 3, 6],
      doseScale: 0.5,
    };
    const grid = await decodeGrid(dicomOf(data, dose));
    assert.deepEqual(
      [firstOfEach(grid), grid.spacing],
      [
        [0, 0.5, 1],
        [3, 0.5, 0.25],
      ],
    );
  });

  test("of a segmentation gets back the empty frames that it left out", async () => {
    const drawnAt = (list, measures) =>
      decodeGrid(
        dicomOf(new Uint8Array(42 * list.length).fill(1), {
          ...AXIAL,
          modality: "SEG",
          frames: list.length,
          sharedGroups: { pixelMeasures: measures },
          frameGroups: heights(...list).map((position) => ({ planePosition: { position } })),
        }),
      );
    const slice = 42 * 0.125 * 2;
    for (const [list, measures, slices] of [
      [[0, 40], { sliceSpacing: 2, thickness: 4 }, [1, 1]],
      [[0, 2, 4, 40, 42], { thickness: 2 }, [3, 2]],
      [[0, 2, 10], {}, [2, 1]],
      [[10], { sliceSpacing: 2 }, [1]],
    ]) {
      const { volume } = await regions(await drawnAt(list, measures));
      assert.deepEqual(
        [...volume],
        slices.map((count) => count * slice),
      );
    }
  });

  test("with two echoes keeps them apart by their dimension indices", async () => {
    const order = [
      [1, 1],
      [1, 2],
      [2, 2],
      [2, 1],
    ];
    const frameGroups = order.map((dimensionIndices) => ({
      frameContent: { dimensionIndices },
      planePosition: { position: [0, 0, dimensionIndices[0]] },
    }));
    const echoes = Uint16Array.from({ length: 168 }, (_, i) => order[Math.floor(i / 42)][1]);
    const file = dicomOf(echoes, { ...AXIAL, frames: 4, frameGroups });
    assert.deepEqual(firstOfEach(await decodeGrid(file, { frame: 0 })), [1, 1]);
  });

  test("of a gated scan has a volume for each time slot", async () => {
    const values = Uint16Array.from({ length: 252 }, (_, i) => Math.floor(i / 42));
    for (const detectors of [{ position: [0, 0, 0], orientation: AXIAL.orientation }, undefined]) {
      const file = dicomOf(values, {
        ...SIZE,
        ...{ modality: "NM", imageType: ["DERIVED", "PRIMARY", "RECON GATED TOMO"], frames: 6 },
        ...{ detectors, pixelSpacing: [1, 1], sliceSpacing: 6 },
        ...{ timeSlots: [1, 1, 1, 2, 2, 2], sliceNumbers: [1, 2, 3, 1, 2, 3] },
      });
      const scan = await decodeGrid(file, { frame: 1 });
      assert.deepEqual(
        [firstOfEach(scan), scan.spacing, scan.meta.frames],
        [[3, 4, 5], [6, 1, 1], 2],
      );
    }
  });

  test("of an ultrasound volume is one", async () => {
    const file = dicomOf(data, {
      ...{ ...SIZE, modality: "US", frames: 3, pixelSpacing: [0.3, 0.3] },
      sharedGroups: { volumePlaneOrientation: { volumeOrientation: AXIAL.orientation } },
      frameGroups: heights(1, 0.5, 0).map((volumePosition) => ({
        volumePlanePosition: { volumePosition },
      })),
    });
    const scan = await decodeGrid(file);
    assert.deepEqual(
      [firstOfEach(scan), scan.spacing],
      [
        [2, 1, 0],
        [0.5, 0.3, 0.3],
      ],
    );
  });

  test("of a slide's tiles is one image", async () => {
    const slide = { rows: 2, columns: 2, frames: 4, modality: "SM", slideRows: 3, slideColumns: 3 };
    const tiles = Uint8Array.of(1, 2, 4, 5, 3, 0, 6, 0, 7, 8, 0, 0, 9, 0, 0, 0);
    const image = await decodeGrid(dicomOf(tiles, { ...slide, organisation: "TILED_FULL" }));
    assert.deepEqual(
      [image.shape, [...image.data]],
      [
        [3, 3],
        [1, 2, 3, 4, 5, 6, 7, 8, 9],
      ],
    );
    await assertRefused(decodeGrid(dicomOf(tiles, slide)), "unsupported-format", /sparse tiles/);
  });

  test("that is a film is never depth", async () => {
    const film = dicomOf(data, { ...SIZE, frames: 3, frameTime: 40 });
    await assertRefused(decodeGrid(film), "invalid-input", /3 time points/);
    assert.deepEqual((await decodeGrid(film, { frame: 2 })).data, flat(2));
    assert.deepEqual((await decodeGrid(film, { axes: "zyx" })).data, data);
  });
});

describe("a mosaic", () => {
  // Three slices of 1 × 2 pixels, and an empty tile.
  const tiles = Uint16Array.of(1, 2, 3, 4, 5, 6, 0, 0);
  const frame = { ...AXIAL, rows: 2, columns: 4, sliceSpacing: 3, modality: "MR" };

  test("of Siemens is a volume, which runs along the normal in its private header", async () => {
    const mosaic = { ...frame, imageType: ["ORIGINAL", "MOSAIC"], position: [10, 20, 30] };
    const siemensHeader = csaOf({ NumberOfImagesInMosaic: [3], SliceNormalVector: [0, 0, -1] });
    const read = (siemensMaker) =>
      decodeGrid(dicomOf(tiles, { ...mosaic, siemensMaker, siemensHeader }));
    const scan = await read("SIEMENS CSA HEADER");
    assert.deepEqual(
      [scan.shape, [...scan.data]],
      [
        [3, 1, 2],
        [5, 6, 3, 4, 1, 2],
      ],
    );
    assertNear(
      scan.meta.affine.map((row) => row[3]),
      [-10.25, -20.25, 24, 1],
    );
    await assertRefused(read("ANOTHER MAKER"), "unsupported-format", /mosaic lacks/);
  });

  test("of United Imaging is a volume for each file", async () => {
    const gridSlices = heights(0, 2, 4).map((position) => ({ position }));
    const files = [1, 2].map((instanceNumber) =>
      dicomOf(
        tiles.map((value) => value * instanceNumber),
        { ...frame, instanceNumber, gridMaker: "Image Private Header", gridSlices },
      ),
    );
    const scan = await decodeGrid(files, { frame: 1 });
    assert.deepEqual(
      [[...scan.data], scan.spacing],
      [
        [2, 4, 6, 8, 10, 12],
        [2, 0.5, 0.25],
      ],
    );
  });
});

describe("the values", () => {
  const row = async (values, elements, options) =>
    decodeGrid(dicomOf(values, { rows: 1, columns: values.length, ...elements }), options);

  test("of padding are NaN, and stay out of Otsu's threshold", async () => {
    const stored = Int16Array.of(-2000, -2000, -2000, 24, 24, 1064, -2000);
    const elements = { padding: 65536 - 2000, slope: 1, intercept: -1024 };
    const scan = await row(stored, elements);
    assert.deepEqual(scan.data, Float32Array.of(NaN, NaN, NaN, -1000, -1000, 40, NaN));
    assert.deepEqual([...(await regions(scan, { threshold: await otsu(scan) })).size], [1]);
    const raw = await row(stored, elements, { raw: true });
    assert.deepEqual([raw.data, raw.meta.noData], [stored, -2000]);
    assert.deepEqual((await row(Int16Array.of(24), elements)).data, Int16Array.of(-1000));
    const ranged = await row(Uint16Array.of(4, 9, 20), { padding: 9, paddingLimit: 3 });
    assert.deepEqual(ranged.data, Float32Array.of(NaN, NaN, 20));
  });

  test("within the body are kept where the padding's value is also that of air", async () => {
    const stored = Uint16Array.of(0, 0, 9, 0, 0, 9, 0, 1, 0, 0, 9, 0);
    const { data } = await row(stored, { rows: 3, columns: 4, padding: 0 });
    assert.deepEqual([...data], [NaN, NaN, 9, NaN, NaN, 9, 0, 1, NaN, NaN, 9, NaN]);
  });

  test("follow a dose's scale, a real-world mapping and a lookup table", async () => {
    for (const [elements, expected] of [
      [{ doseScale: 0.25, slope: 1, intercept: 0 }, [0.25, 0.5, 0.75, 2.25]],
      [{ doseScale: 0.25, slope: 0.25, intercept: 0 }, [0.25, 0.5, 0.75, 2.25]],
      [
        { slope: 2, realWorldMapping: { realWorldSlope: 0.5, realWorldIntercept: 1 } },
        [1.5, 2, 2.5, 5.5],
      ],
      [
        { modalityTable: { tableDescriptor: [3, 2, 16], tableData: [70, 50000, 90] } },
        [70, 70, 50000, 90],
      ],
    ]) {
      assert.deepEqual([...(await row(Uint16Array.of(1, 2, 3, 9), elements)).data], expected);
    }
  });
});

test("an ultrasound image takes the scale on which its regions agree", async () => {
  const region = { unitX: 3, unitY: 3, stepX: 0.05, stepY: 0.025 };
  const spacingOf = async (...regions) =>
    (await decodeGrid(dicomOf(flat(1), { ...SIZE, modality: "US", regions }))).spacing;
  assert.deepEqual(await spacingOf(region, region), [0.25, 0.5]);
  assert.equal(await spacingOf(region, { ...region, unitX: 4 }), undefined);
});

test("what would change the values and is not applied is told", async () => {
  for (const [elements, note] of [
    [{ photometric: "MONOCHROME1" }, /lowest value as white/],
    [{ realWorldMapping: [{ realWorldSlope: 2 }, { realWorldSlope: 3 }] }, /several mappings/],
    [{}, /no pixel spacing/],
  ]) {
    assert.match(notesOf(await decodeGrid(dicomOf(flat(1), { ...SIZE, ...elements }))), note);
  }
});
