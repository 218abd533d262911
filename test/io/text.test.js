// Text clouds as people save them, and tables as spreadsheets open them.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { select } from "vicinal";
import { decodeCloud, encodeCloud, encodeTable } from "vicinal/io";
import { assertRefused } from "../support/checks.js";

const read = (text, options, name = "points.csv") => decodeCloud(new File([text], name), options);

describe("the same two points", () => {
  const forms = {
    bare: "1500.5 2 -3.25\n4 5.125 6",
    "a BOM and CRLF": "\ufeffx,y,z\r\n1500.5,2,-3.25\r\n4,5.125,6\r\n",
    "old Mac line ends": "x,y,z\r1500.5,2,-3.25\r4,5.125,6\r",
    "a title and blank lines":
      "Survey 12, 3 May 2024\n\nX,Y,Z\n1500.5,2,-3.25\n\n,,\n4,5.125,6\n\n",
    "a title alone": "Station 7 of 9\n1500.5 2 -3.25\n4 5.125 6\n",
    comments: "# 2 points, 3 columns\n//X Y Z\n1500.5 2 -3.25\n# moved\n4 5.125 6\n",
    "tabs and runs of spaces": "  1500.5 \t2   -3.25 \n\t4\t5.125 6\n",
    "semicolons and decimal commas": "sep=;\nx;y;z\n1500,5;2;-3,25\n4;5,125;6\n",
    "spaces and decimal commas": "1500,5 2 -3,25\n4 5,125 6\n",
    "quoted decimal commas": '"x","y","z"\n"1500,5","2","-3,25"\n"4","5,125","6"\n',
    "grouped thousands": 'x,y,z\n"1,500.5",2,-3.25\n4,5.125,6\n',
    "grouped thousands, German": "x;y;z\n1.500,5;2;-3,25\n4;5,125;6\n",
    "grouped thousands, French": "1\u202f500,5;2;−3,25\n4;5,125;6\n",
    exponents: "1.5005E+03, +2., -325e-2,\n4, 5.125, 6,\n",
    "units, in another order": "Z [m],Y (m),x\nm,m,m\n-3.25,2,1500.5\n6,5.125,4\n",
    "a surveyor's names": 'Northing,Easting,Elevation,Code\n2,1500.5,-3.25,oak\n5.125,4,6,"a, b"\n',
    "an elevation beside x and y": "X,Y,Elevation\n1500.5,2,-3.25\n4,5.125,6\n",
    "a reduced level": "Easting,Northing,RL\n1500.5,2,-3.25\n4,5.125,6\n",
    "names before the points": "P1 1500.5 2 -3.25\nP2 4 5.125 6\n",
    "pandas's index": ",x,y,z\n0,1500.5,2,-3.25\n1,4,5.125,6\n",
    "pandas's numbered columns": ",0,1,2\n0,1500.5,2,-3.25\n1,4,5.125,6\n",
    "R's row names": '"x" "y" "z"\n"1" 1500.5 2 -3.25\n"2" 4 5.125 6\n',
    "a line break in a cell": 'x,y,z,note\n1500.5,2,-3.25,"a ""b""\nc"\n4,5.125,6,12" pipe\n',
    "two files joined": "x,y,z\n1500.5,2,-3.25\nx,y,z\n4,5.125,6\n",
    "a comma at the end of each line": "1500.5 2 -3.25,\n4 5.125 6,\n",
    "R's names for unnamed columns": "V1,V2,V3\n1500.5,2,-3.25\n4,5.125,6\n",
    "UTF-16": Buffer.from(
      "\ufeffOst\tNord\tHöhe\r\n1500.5\t2\t-3.25\r\n4\t5.125\t6\r\n",
      "utf16le",
    ),
    "Windows-1252": Buffer.from("Ost;Nord;Höhe\n1500,5;2;-3,25\n4;5,125;6\n", "latin1"),
    "two PTS scans": "1\n1500.5 2 -3.25\n1\n4 5.125 6\n",
  };
  for (const [form, text] of Object.entries(forms)) {
    test(`with ${form}`, async () => {
      const { positions, attributes } = await read(text);
      assert.deepEqual([[...positions], attributes], [[1500.5, 2, -3.25, 4, 5.125, 6], {}]);
    });
  }
});

test("further columns are attributes, with NaN for what is missing", async () => {
  const { attributes, text } = await read("id,x,y,z,kind,mass\n7,1,2,3,oak,\n8,4,5,6,ash,0.5\n");
  assert.deepEqual(attributes, { id: Float64Array.of(7, 8), mass: Float64Array.of(NaN, 0.5) });
  assert.deepEqual(text, { kind: ["oak", "ash"] });
  const scan = await read("1\n1 2 3 -1613 52 70 64\n", {}, "scan.pts");
  assert.deepEqual(Object.keys(scan.attributes), ["intensity", "red", "green", "blue"]);
  assert.deepEqual(scan.attributes.blue, Uint8Array.of(64));
});

test("longitude and latitude are x and y in degrees, and other names are not guessed at", async () => {
  const { positions, meta } = await read("id,lat,lon\n1,50.5,8.5\n");
  assert.deepEqual([[...positions], meta.unit], [[8.5, 50.5, 0], "degree"]);
  await assertRefused(read("id,width,depth\n1,8.5,50.5\n"), "invalid-input", /\(coordinates NAME/);
});

test("a column that counts the rows is no x, and one that may is refused", async () => {
  const bare = await read("100,5.5,6.5,1.5,oak\n101,4.5,7.5,1.5,ash\n");
  assert.deepEqual(
    [...bare.positions, ...bare.attributes.id],
    [5.5, 6.5, 1.5, 4.5, 7.5, 1.5, 100, 101],
  );
  const withGaps = "100 5.5 6.5 1.5\n107 4.5 7.5 1.5\n";
  await assertRefused(read(withGaps), "invalid-input", /counts upwards.*columns id,x,y,z/);
  assert.equal((await read(withGaps, { columns: ["x", "y", "z"] })).positions[0], 100);
  const raster = Array.from(
    { length: 2400 },
    (_, at) => `${at % 1200} ${Math.floor(at / 1200)} 0.5 9\n`,
  );
  assert.deepEqual([...(await read(raster.join(""))).positions.slice(-3)], [1199, 1, 0.5]);
});

test("a z with a unit, and a first point that is cut short, are refused", async () => {
  await assertRefused(read("1.5 2.5 3.5m\n4.5 5.5 6.5m\n"), "invalid-input", /z would be "3.5m"/);
  await assertRefused(read("1.5 2.5\n4 5 6 7\n7 8 9 1\n"), "corrupt-file", /line 1 /);
});

describe("words, leading zeros and 64-bit integers", () => {
  const lines = [
    "x,y,z,kind,time,plot,code",
    "1,2,3,red oak,1700000000123456789,007,01",
    '4,5,6,"a, ""b""",1700000000123456790,12b,02',
    "7,8,9,,1700000000123456791,8,10",
  ];
  const file = `${lines.join("\n")}\n`;
  const asText = async (cloud, format = "csv") =>
    Buffer.from(await encodeCloud(cloud, { format })).toString();

  test("come through CSV, XYZ and a selection", async () => {
    const cloud = await read(file);
    assert.equal(cloud.attributes.time[2], 1700000000123456791n);
    assert.deepEqual(cloud.attributes.plot, Float64Array.of(7, NaN, 8));
    assert.equal(await asText(cloud), file);
    assert.equal(await asText(await read(await asText(cloud, "xyz"), {}, "a.xyz")), file);
    assert.equal(await asText(select(cloud, [0, 1, 0])), `${lines[0]}\n${lines[2]}\n`);
    const numbers = "x,y,z,code,time\n1,2,3,007,18446744073709551615\n4,5,6,0,1\n";
    assert.equal(await asText(await read(numbers)), numbers);
  });

  test("give way to new values of their attribute", async () => {
    const cloud = await read("x,y,z,plot\n1,2,3,007\n4,5,6,008\n");
    const attributes = { plot: Uint8Array.of(7, 1) };
    assert.equal(await asText({ ...cloud, attributes }), "x,y,z,plot\n1,2,3,007\n4,5,6,1\n");
  });

  test("are not dropped by a binary format unless that is asked for", async () => {
    const cloud = await read(file);
    await assertRefused(
      encodeCloud(cloud, { format: "pcd" }),
      "unsupported-format",
      /"kind", "plot": .*dropText/,
    );
    const { attributes } = await decodeCloud(
      await encodeCloud(cloud, { format: "pcd", dropText: true }),
    );
    assert.deepEqual(attributes, cloud.attributes);
  });
});

test("a name that a format can keep stays with its own data", async () => {
  const cloud = await read("x,y,z,aß,a_,n,n,n_2\n1,2,3,10,20,30,40,50\n");
  for (const format of ["ply", "pcd", "las", "npy", "xyz"]) {
    const { attributes } = await read(await encodeCloud(cloud, { format }), {}, `a.${format}`);
    assert.deepEqual(
      [attributes.a_[0], attributes.a__2[0], attributes.n_2[0]],
      [20, 10, 50],
      format,
    );
  }
});

test("an encoding is found wherever its first letter comes", async () => {
  const rows = "1;2;3;Weide\n".repeat(100_000);
  const { text } = await read(
    Buffer.from(`x;y;z;Art\n${rows}4;5;6;Große Föhre für 5 \x80\n`, "latin1"),
  );
  assert.equal(text.Art.at(-1), "Große Föhre für 5 €");
});

test("a row of totals is no point, and a cell keeps its line break", async () => {
  const { positions, text } = await read('id,x,y,z\n"a\nb",1,2,3\nc,4,5,6\nTotal,5,7,9\n');
  assert.deepEqual([[...positions], text], [[1, 2, 3, 4, 5, 6], { id: ["a\nb", "c"] }]);
});

test("a raster is not taken for points", async () => {
  const raster = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n4 5 6\n";
  await assertRefused(read(raster, {}, "ground.asc"), "unsupported-format", /Esri/);
});

test("what is ambiguous is refused, and an option settles it", async () => {
  const commas = "1,234\t5,678\t9\n";
  await assertRefused(read(commas), "invalid-input", /"1,234".*\(decimal/);
  assert.deepEqual([...(await read(commas, { decimal: "," })).positions], [1.234, 5.678, 9]);
  assert.deepEqual([...(await read(commas, { decimal: "." })).positions], [1234, 5678, 9]);
  const unnamed = "nr,a,b,c\n1,2,3,4\n";
  await assertRefused(read(unnamed), "invalid-input", /"nr".*\(columns/);
  assert.deepEqual(
    [...(await read(unnamed, { columns: ["nr", "x", "y", "z"] })).positions],
    [2, 3, 4],
  );
});

test("a bad line is named", async () => {
  await assertRefused(read("x,y,z\n1,2,3\n4,five,6\n"), "corrupt-file", /line 3 has "five" for y/);
  await assertRefused(read("1 2 3\n4 5 6\n7 8"), "corrupt-file", /line 3 has 2 fields/);
  await assertRefused(
    read("1,5;2,5;0.5\n"),
    "corrupt-file",
    /"0.5" for z, where the decimal mark is ","/,
  );
  await assertRefused(read("x,y,z\n1,2,oops\n4,5,6\n"), "corrupt-file", /line 2 has "oops"/);
  await assertRefused(read("x,y,z\n1,5,2,5,3,5\n"), "corrupt-file", /line 2 has 6 fields/);
  await assertRefused(read("x,y,z\n#DIV/0!,2,3\n"), "corrupt-file", /line 2 has "#DIV/);
  await assertRefused(read('x,y,z,a\n1,2,3,"b\n4,5,6,c\n'), "corrupt-file", /never closed/);
  await assertRefused(read(""), "corrupt-file", /empty/);
  await assertRefused(read("3\n1 2 3\n"), "corrupt-file", /promises 3 points, and has 1/);
  await assertRefused(read("Dear reader,\nhello\n"), "invalid-input", /no line holds/);
  await assertRefused(read(Buffer.from("1 2 3", "utf16le")), "unsupported-format", /UTF-8/);
});

test("decimals round as Number does", async () => {
  const digits = (most) => fc.stringMatching(new RegExp(`^[0-9]{1,${most}}$`));
  const decimal = fc
    .tuple(fc.constantFrom("", "-"), digits(9), digits(12))
    .map(([sign, a, b]) => `${sign}${a}.${b}`);
  const property = fc.asyncProperty(fc.tuple(decimal, decimal, decimal), async (words) => {
    assert.deepEqual([...(await read(words.join(" "))).positions], words.map(Number));
  });
  await fc.assert(property, { seed: 5, numRuns: 300 });
});

test("text in a table stays text", async () => {
  const file = ["=cmd()", 'a "b", c', "-1.png", "@x\ny"];
  const table = await encodeTable({
    file,
    size: Int8Array.of(-1, 2, 3, 4),
    near: new Float32Array(4).fill(0.1),
  });
  const rows = [`"'=cmd()",-1`, `"a ""b"", c",2`, `"'-1.png",3`, `"'@x\ny",4`].map(
    (row) => `${row},0.1\n`,
  );
  assert.equal(Buffer.from(table).toString(), `file,size,near\n${rows.join("")}`);
  await assertRefused(encodeTable({ a: [1], b: [] }), "invalid-input", /column "b"/);
});

test("a missing cell is empty", async () => {
  const table = await encodeTable({ id: [1, 2], mass: [null, undefined] });
  assert.equal(Buffer.from(table).toString(), "id,mass\n1,\n2,\n");
});
