// `npm run fuzz -- [CASES] [SEED] [WORD]`: gives every reader seeded, swollen and damaged files of
// a megabyte or two, and fails if one takes seconds or much memory, or ends in anything but a refusal.
// The files that fail are kept in .cache/fuzz. WORD picks the samples by name.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { hash } from "../bench/workloads.js";
import { TAG, tiffOf } from "../test/io/writers/tiff.js";
import { ensureBuilt, ROOT } from "./prepare.js";

/** A reader that is linear needs a tenth of these, and one that is quadratic many times as much. */
const [MOST_SECONDS, MOST_BYTES] = [3, 400e6];
/** On a busy machine an answer comes later than its own work explains. */
const PATIENCE_SECONDS = 15;
const SWOLLEN_BYTES = 900_000;

const FILLERS = [..."19 \t\n\r,;\"'.-e#=:(<>{[\\a\0\xff", "1 ", "1,", "<a ", "a=", " a", "\\ "];
const EXTREMES = [0, 1, 0x7fff, 0xffff, 0x100000, 0xfffffff, 0x7fffffff, 0xfffffff0, 0xffffffff];

const TEXTS = {
  "comma.csv": 'id,"x",y,z,name\r\n1,0.5,1e3,-2,"a"\r\n2,1.5,2,3,"b"\r\n',
  "semicolon.csv": "# note\nx;y;z\n0,5;1,25;2\n3;4;5,5\n",
  "plain.xyz": "//X Y Z\n1.5 2 3\n4 5 6\n",
  "counted.pts": "2\n1 2 3 -7 10 20 30\n4 5 6 8 40 50 60\n",
  "mesh.obj":
    "o a\nv 0 0 0\nv 4 0 0\nv 1 1 0 1 0 0\nv 0 4 0\nvn 0 0 1\nf 1//1 2//1 3//1 4//1\nf -1 -2 \\\n-3\n",
  "mesh-text.ply":
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n" +
    "element face 2\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n4 0 0\n1 1 0\n0 4 0\n4 0 1 2 3\n3 0 1 2\n",
  "ascii.pcd":
    "VERSION .7\nFIELDS x y z a\nSIZE 4 4 4 1\nTYPE F F F U\nCOUNT 1 1 1 2\nWIDTH 2\nHEIGHT 1\n" +
    "VIEWPOINT 0 0 0 1 0 0 0\nPOINTS 2\nDATA ascii\n1 2 3 4 5\n6 7 8 9 0\n",
};

const inTiff = (code) => (text) =>
  tiffOf({
    data: new Uint8Array(4),
    shape: [2, 2],
    tags: [[code, "text", text.toString("latin1")]],
  });

function inNpy(text) {
  const lead = Buffer.from("\x93NUMPY\x02\0....", "latin1");
  lead.writeUInt32LE(text.length, 8);
  return Buffer.concat([lead, text, Buffer.alloc(64)]);
}

function inGlb(text) {
  const json = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const [GLTF, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x4e4942];
  const header = words(GLTF, 2, 76 + json.length, json.length, JSON_CHUNK);
  return Buffer.concat([header, json, words(48, BINARY_CHUNK), Buffer.alloc(48)]);
}

/** Texts that a file holds with their length, each with what wraps it once it is changed. */
const INNER_TEXTS = [
  [
    "inner-fiji.tif",
    "ImageJ=1.53\nimages=1\nslices=1\nunit=um\nspacing=2\n",
    inTiff(TAG.description),
  ],
  ["inner-shaped.tif", '{"shape": [2, 2], "axes": "YX"}', inTiff(TAG.description)],
  [
    "inner-ome.tif",
    '<OME UUID="u"><Pixels SizeZ="1" DimensionOrder="XYZCT"><TiffData IFD="0"/></Pixels></OME>',
    inTiff(TAG.description),
  ],
  ["inner-gdal.tif", '<Item name="S" role="scale">2</Item>', inTiff(TAG.gdalMetadata)],
  [
    "mesh-inner.glb",
    '{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"children":[1]},{"mesh":0,"scale":[1,2,3]}],' +
      '"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1,"mode":5}]}],"buffers":[{"byteLength":48}],' +
      '"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},{"componentType":5125,"count":3,"type":"SCALAR"}],' +
      '"bufferViews":[{"buffer":0,"byteLength":36,"byteStride":12}]}',
    inGlb,
  ],
  ["inner.npy", "{'descr': '<u2', 'fortran_order': False, 'shape': (2, 2), }", inNpy],
  [
    "records-inner.npy",
    "{'descr': [('x', '<f4'), ('y', '<f4'), ('a', '|u1', (2,))], 'fortran_order': False, 'shape': (2,), }",
    inNpy,
  ],
];

/** Each takes the bytes, a place in them, and a source of whole numbers below a bound. */
const CHANGES = [
  function insertFiller(bytes, at, below) {
    const filler = Buffer.alloc(SWOLLEN_BYTES, FILLERS[below(FILLERS.length)], "latin1");
    return Buffer.concat([
      bytes.subarray(0, at),
      filler,
      Buffer.from("x".repeat(below(2))),
      bytes.subarray(at),
    ]);
  },
  function repeatPart(bytes, at, below) {
    const part = bytes.subarray(at, at + 1 + below(below(2) ? 8 : 80));
    return Buffer.concat([
      bytes.subarray(0, at),
      Buffer.alloc(SWOLLEN_BYTES - (SWOLLEN_BYTES % part.length), part),
      bytes.subarray(at),
    ]);
  },
  function repeatLine(bytes, at) {
    const start = bytes.lastIndexOf(10, Math.max(at - 1, 0)) + 1;
    const line = bytes.toString("latin1", start, bytes.indexOf(10, start) + 1 || undefined);
    // Each copy has its own second word, as the fields of a header have.
    const copies = Array.from({ length: SWOLLEN_BYTES / (line.length + 8) }, (_, copy) =>
      line.replace(/[a-z](?=[^a-z]*$|:| =)/i, `$&${copy}`),
    );
    return Buffer.concat([
      bytes.subarray(0, start),
      Buffer.from(copies.join(""), "latin1"),
      bytes.subarray(start),
    ]);
  },
  function writeExtreme(bytes, at, below) {
    const word = Buffer.alloc(4);
    word[below(2) ? "writeUInt32LE" : "writeUInt32BE"](EXTREMES[below(EXTREMES.length)]);
    const changed = Buffer.from(bytes);
    word.copy(changed, at);
    return changed;
  },
  function replaceNumber(bytes, at, below) {
    const rest = bytes.toString("latin1", at).replace(/\d+/, EXTREMES[below(EXTREMES.length)]);
    return Buffer.concat([bytes.subarray(0, at), Buffer.from(rest, "latin1")]);
  },
];

function changed(sample, seed) {
  let draws = 0;
  const below = (bound) => hash(hash(seed) + ++draws) % bound;
  let bytes = Buffer.from(sample);
  for (let left = 1 + below(2); left > 0; left--) {
    const at = below(
      below(2) ? Math.min(bytes.length, 600) : Math.min(bytes.length, sample.length),
    );
    bytes = CHANGES[below(CHANGES.length)](bytes, at, below);
  }
  return bytes;
}

/** Reads in a process of its own, which can be stopped, and whose peak memory can be asked for. */
function serve(decode) {
  process.on("message", async ([name, bytes]) => {
    const before = process.resourceUsage();
    const fault = await decode(name, bytes).then(
      () => "",
      (error) => (error.name === "VicinalError" ? "" : String(error.stack ?? error)),
    );
    const { maxRSS, userCPUTime } = process.resourceUsage();
    const [seconds, grown] = [
      (userCPUTime - before.userCPUTime) / 1e6,
      1024 * (maxRSS - before.maxRSS),
    ];
    const isCostly = seconds > MOST_SECONDS || grown > MOST_BYTES;
    process.send(
      isCostly ? `took ${seconds.toFixed(1)} s and ${Math.round(grown / 1e6)} MB` : fault,
    );
  });
  process.send("");
}

let reader;

async function faultOf(name, bytes) {
  if (!reader) {
    reader = fork(fileURLToPath(import.meta.url), { serialization: "advanced", stdio: "ignore" });
    await once(reader, "message");
  }
  reader.send([name, bytes]);
  const signal = AbortSignal.timeout(1000 * PATIENCE_SECONDS);
  const [fault] = await once(reader, "message", { signal }).catch(() => [
    `gave no answer in ${PATIENCE_SECONDS} s`,
  ]);
  if (fault) reader = void reader.kill("SIGKILL");
  return fault;
}

async function fuzz(samples, [cases = 200, seed = 1, word = ""]) {
  const folder = join(ROOT, ".cache/fuzz");
  mkdirSync(folder, { recursive: true });
  let [tried, failed] = [0, 0];
  const all = [...samples, ...Object.entries(TEXTS), ...INNER_TEXTS];
  for (const [at, [name, sample, wrap = (bytes) => bytes]] of all.entries()) {
    for (let run = 0; run < cases && name.includes(word); run++, tried++) {
      const bytes = wrap(changed(sample, hash(hash(Number(seed)) + at) + run));
      const fault = await faultOf(name, bytes);
      if (!fault) continue;
      const kept = join(folder, `${seed}-${run}-${name}`);
      writeFileSync(kept, bytes);
      console.log(`${kept}: ${fault}`);
      failed++;
    }
  }
  reader?.kill();
  console.log(`${tried} files, ${failed} failed`);
  process.exitCode = failed > 0 ? 1 : 0;
}

if (!process.send) ensureBuilt();
const { decode, samples } = await import("../test/io/samples.js");
if (process.send) serve(decode);
else await fuzz(samples, process.argv.slice(2));
