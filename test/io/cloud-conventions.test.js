// Clouds as people name their columns, and as other programs expect colours and coordinates.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { regions } from "vicinal";
import { decodeCloud, encodeCloud, encodeTable, regionColumns } from "vicinal/io";
import { assertRefused } from "../support/checks.js";
import { assertNear, fixture, fixtureBytes } from "../support/files.js";

const csv = (text, options) => decodeCloud(new File([text], "a.csv"), options);
const through = async (cloud, format, options) =>
  decodeCloud(await encodeCloud(cloud, { format, ...options }), { format });
const headerOf = async (cloud, options) =>
  Buffer.from(await encodeCloud(cloud, options)).toString("latin1");
const positions = Float64Array.of(0, 0, 0, 1, 0, 0);
const listed = (attributes, ...names) => names.map((name) => [...attributes[name]]);

describe("names", () => {
  test("that are numbers stay with their columns in every format", async () => {
    const cloud = await csv("x,y,z,b,2020,7\n0,0,0,1,5,3\n1,0,0,2,6,4\n");
    for (const format of ["xyz", "csv", "tsv", "ply", "pcd", "npy", "las"]) {
      const again = await through(cloud, format);
      assert.deepEqual(again.positions, positions);
      assert.deepEqual(listed(again.attributes, "b", "2020", "7"), [
        [1, 2],
        [5, 6],
        [3, 4],
      ]);
    }
    assert.match(await headerOf(cloud, { format: "csv" }), /^x,y,z,/);
  });

  test("may be mostly numbers", async () => {
    const cloud = await csv(
      "x,y,z,450,550,650,750,850,950\n1,2,3,4,5,6,7,8,9\n2,3,4,5,6,7,8,9,1\n",
    );
    assert.deepEqual([...cloud.positions], [1, 2, 3, 2, 3, 4]);
    assert.equal(Object.keys(cloud.attributes).join(), "450,550,650,750,850,950");
  });

  test("may be German, or any that the user points out", async () => {
    const rows = "1;1000,024;2000,901;49,288;0\n2;1000,897;1999,624;49,847;1\n";
    const expected = [1000.024, 2000.901, 49.288, 1000.897, 1999.624, 49.847];
    const german = await csv(`Punktnr;Rechtswert;Hochwert;Höhe;Intensität\n${rows}`);
    assert.deepEqual(
      [[...german.positions], Object.keys(german.attributes)],
      [expected, ["Punktnr", "Intensität"]],
    );
    const finnish = `Piste;Itä;Pohjoinen;Korkeus;Koodi\n${rows}`;
    await assertRefused(
      csv(finnish),
      "invalid-input",
      /"Itä".*\(coordinates NAME,NAME,NAME\).*all 5/,
    );
    const chosen = await csv(finnish, { coordinates: ["Itä", "pohjoinen", "Korkeus"] });
    assert.deepEqual(
      [[...chosen.positions], Object.keys(chosen.attributes)],
      [expected, ["Piste", "Koodi"]],
    );
    await assertRefused(
      csv(finnish, { coordinates: ["Itä", "N"] }),
      "invalid-input",
      /"N" are not all among/,
    );
  });

  test("are chosen in binary files too, where the x that is passed over is kept", async () => {
    const cloud = { positions, attributes: { u: Float64Array.of(5, 6), v: Float64Array.of(7, 8) } };
    for (const format of ["ply", "pcd", "npy", "csv"]) {
      const again = await decodeCloud(await encodeCloud(cloud, { format }), {
        format,
        coordinates: ["v", "u"],
      });
      assert.deepEqual(
        [[...again.positions], [...again.attributes.x_2]],
        [
          [7, 5, 0, 8, 6, 0],
          [0, 1],
        ],
      );
    }
  });

  test("of a table of regions lead to its physical centroids", async () => {
    const grid = {
      data: Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 1),
      shape: [2, 2, 2],
      spacing: [5, 3, 2],
    };
    const cloud = await csv(await encodeTable(regionColumns(await regions(grid), grid)));
    assert.deepEqual([...cloud.positions], [2, 3, 5]);
    assert.match(cloud.meta.notes.join(), /"centroid_x_physical".*not in pixels/);
  });
});

describe("colours", () => {
  const coloured = (Type, ...values) => ({
    positions,
    attributes: { red: Type.from(values), green: new Type(2), blue: Type.of(0, values[0]) },
  });

  test("that PCD packs are red, green and blue in PLY and LAS", async () => {
    const cloud = { positions, attributes: { rgba: Uint32Array.of(0xff102030, 0x80405060) } };
    const ply = (await through(cloud, "ply")).attributes;
    assert.deepEqual(ply, {
      red: Uint8Array.of(0x10, 0x40),
      green: Uint8Array.of(0x20, 0x50),
      blue: Uint8Array.of(0x30, 0x60),
      alpha: Uint8Array.of(0xff, 0x80),
    });
    assert.deepEqual((await through(cloud, "las")).attributes.blue, Uint16Array.of(0x3000, 0x6000));
  });

  test("of 16 bits are bytes in PLY, and come back whole", async () => {
    for (const values of [
      [0x1000, 0xffff],
      [0x10, 0xff],
    ]) {
      const { attributes } = await through(coloured(Uint16Array, ...values), "ply");
      assert.deepEqual(
        [attributes.red, attributes.red_exact],
        [Uint8Array.of(0x10, 0xff), undefined],
      );
    }
    const fine = coloured(Uint16Array, 0x1234, 0xfedc);
    const ply = await through(fine, "ply");
    assert.deepEqual(ply.attributes.red, Uint8Array.of(0x12, 0xfe));
    const { attributes } = await through(ply, "las");
    assert.deepEqual([attributes.red, attributes.red_exact], [fine.attributes.red, undefined]);
  });

  test("of 8 bits and fractions fill the 16 bits of LAS", async () => {
    assert.deepEqual(
      (await through(coloured(Uint8Array, 1, 255), "las")).attributes.red,
      Uint16Array.of(256, 65280),
    );
    const { attributes } = await through(coloured(Float32Array, 0.25, 1), "las");
    assert.deepEqual(listed(attributes, "red", "red_exact"), [
      [16384, 65535],
      [0.25, 1],
    ]);
  });

  test("are also packed in PCD, and read back as they were", async () => {
    const cloud = coloured(Uint8Array, 1, 255);
    const bytes = Buffer.from(await encodeCloud(cloud, { format: "pcd" }));
    assert.match(String(bytes), /FIELDS x y z red green blue rgb\n/);
    assert.equal(bytes.readUInt32LE(bytes.length - 4), 0xff0001);
    assert.deepEqual((await decodeCloud(bytes)).attributes, cloud.attributes);
  });
});

describe("PCD", () => {
  test("keeps an attribute that is called as its padding is, and refuses floats for a packed colour", async () => {
    const values = Float32Array.of(0.25, 0.5);
    const { attributes } = await through({ positions, attributes: { _: values } }, "pcd");
    assert.deepEqual(Object.values(attributes), [values]);
    await assertRefused(
      through({ positions, attributes: { rgb: values } }, "pcd"),
      "unsupported-format",
      /0\.25 would be lost/,
    );
    const rgb = Float32Array.of(0.1, 0.2, 0.3, 0.4, 0.5, 0.6);
    assert.deepEqual((await through({ positions, attributes: { rgb } }, "pcd")).attributes, {
      rgb,
    });
  });

  test("and PLY hold survey coordinates as float32 about a stated origin", async () => {
    const survey = {
      positions: Float64Array.of(636001.23, 849000.51, 406.26, 637179.22, 849497.9, 520.51),
    };
    for (const [format, types] of [
      ["pcd", /SIZE 4 4 4\n/],
      ["ply", /float x/],
    ]) {
      const header = await headerOf(survey, { format, localOrigin: "auto" });
      assert.match(header, types);
      assert.match(header, /local origin 637000 849200 500\n/);
      const again = await through(survey, format, { localOrigin: [636000, 849000, 0] });
      assertNear(
        [...again.positions].map((at, i) => at - survey.positions[i]),
        Array(6).fill(0),
        1e-4,
      );
    }
    await assertRefused(
      through(survey, "las", { localOrigin: "auto" }),
      "invalid-input",
      /\.pcd, \.ply and \.stl/,
    );
  });

  test("and PLY name what their header lacks", async () => {
    await assertRefused(
      decodeCloud(Buffer.from("# .PCD\nFIELDS x y z\nPOINTS 1\nDATA ascii\n")),
      "corrupt-file",
      /no TYPE for "x"/,
    );
    await assertRefused(
      decodeCloud(Buffer.from("ply\nformat ascii 1.0\nelement\nend_header\n")),
      "corrupt-file",
      /incomplete line "element"/,
    );
  });
});

describe("LAS", () => {
  test("is written as 1.4 on request, in the same point format", async () => {
    const like = await decodeCloud(fixture("format-3.las"));
    const again = await through(like, "las", { lasVersion: "1.4" });
    assert.deepEqual(
      [again.meta.version, again.meta.pointFormat, again.attributes],
      ["1.4", 3, like.attributes],
    );
  });

  test("gives the name and the unit of its CRS", async () => {
    const earth = 'GEOGCS["WGS 84",UNIT["degree",0.01745]]';
    const feet = `PROJCS["Oregon",${earth},UNIT["foot",0.3048]]`;
    for (const [crs, name, unit] of [
      [earth, "WGS 84", "degree"],
      [`COMPD_CS["Both",${feet},VERT_CS["Height",UNIT["metre",1]]]`, "Both", "ft"],
    ]) {
      const { meta } = await through({ positions, meta: { crs } }, "las");
      assert.deepEqual([meta.crsName, meta.unit], [name, unit]);
    }
  });

  test("from an old LASzip is refused by name, and from a stream is read", async () => {
    const old = Buffer.from(fixtureBytes("format-3.laz"));
    old.writeUInt16LE(1, old.indexOf("laszip encoded") + 52);
    await assertRefused(decodeCloud(old), "unsupported-format", /older than 2\.0/);
    const bytes = Buffer.from(fixtureBytes("format-3.laz"));
    const start = bytes.readUInt32LE(96);
    const streamed = Buffer.concat([bytes, bytes.subarray(start, start + 8)]).fill(
      255,
      start,
      start + 8,
    );
    assert.deepEqual((await decodeCloud(streamed)).positions, (await decodeCloud(bytes)).positions);
  });
});

test("PLY declares small unsigned numbers as int, which Open3D reads, and they come back unsigned", async () => {
  const attributes = { cluster: Uint32Array.of(7), id: Uint32Array.of(2 ** 31) };
  const bytes = await encodeCloud(
    { positions: new Float32Array(3), attributes },
    { format: "ply" },
  );
  assert.match(new TextDecoder().decode(bytes), /property int cluster\nproperty uint id\n/);
  assert.deepEqual((await decodeCloud(bytes)).attributes, attributes);
});
