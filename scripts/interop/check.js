// Has tifffile, nibabel, pynrrd, Pillow, NumPy, laspy, plyfile and zarr-python open what we write,
// and compare it with their own reading of the input. PYTHON names a Python that has them:
//   micromamba create -n interop -c conda-forge numpy tifffile imagecodecs pillow nibabel pynrrd \
//     laspy lazrs-python plyfile zarr scipy
// With VICINAL_CORPUS, the corpus's TIFF, NIfTI, NRRD, LAS, LAZ and PLY files are inputs too.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ensureBuilt, ROOT } from "../prepare.js";

ensureBuilt();
const { readCloud, readGrid, writeCloud, writeGrid } = await import("vicinal/node");
const chunked = await import("vicinal/chunked");

const GRID_FIXTURES = /^(imagej-headless|geo|one\.|two-|scaled|gzip|detached\.nhdr|fourth)/;
const CLOUD_FIXTURES = /^(format-|extra|faces-last)/;
const TYPES = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array];
const ALL_TYPES = [...TYPES, BigInt64Array, BigUint64Array, Float32Array, Float64Array];

function filesIn(folder, pattern) {
  const names = folder ? readdirSync(folder, { recursive: true }) : [];
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}

const [fixtures, corpus] = [join(ROOT, "test/io/fixtures"), process.env.VICINAL_CORPUS];
const folder = mkdtempSync(join(tmpdir(), "vicinal-interop-"));
const cases = [];

async function add(facts, extension, write) {
  const output = join(folder, `${cases.length}.${extension}`);
  await write(output);
  cases.push({ ...facts, output });
}

async function addCountingGrids() {
  for (const Type of ALL_TYPES) {
    const dtype = Type.name.replace(/Big|Array/g, "").toLowerCase();
    for (const shape of [
      [5, 7],
      [3, 5, 7],
    ]) {
      const length = shape.reduce((a, b) => a * b);
      const data = Type.from({ length }, (_, i) => (Type.name.startsWith("Big") ? BigInt(i) : i));
      const spacing = [2.5, 0.3, 0.107].slice(-shape.length);
      const fitsPng = shape.length === 2 && /^uint(8|16)$/.test(dtype);
      for (const extension of [
        "tif",
        "nii",
        "nii.gz",
        "nrrd",
        "npy",
        "zarr",
        "ome.zarr",
        ...(fitsPng ? ["png"] : []),
      ]) {
        const write = (path) => writeGrid(path, { data, shape, spacing, meta: { unit: "µm" } });
        await add({ kind: "counting", dtype, shape, spacing }, extension, write);
      }
    }
  }
}

async function addCopiedGrids() {
  const real = /volumes.*\.(nii|gz|nrrd|nhdr)$|(ome|stack|multipage)\.tif$/;
  for (const input of [...filesIn(fixtures, GRID_FIXTURES), ...filesIn(corpus, real)]) {
    const like = await readGrid(input);
    for (const extension of ["tif", "nii.gz", "nrrd"]) {
      const write = (path) => writeGrid(path, { data: like.data, shape: like.shape }, { like });
      await add({ kind: "grid", input }, extension, write);
    }
  }
}

/** The inputs come from zarr-python, and SciPy gives the expected results. */
async function addChunkedResults() {
  for (const name of ["fortran.zarr", "sharded.zarr", "0.5.ome.zarr"]) {
    const input = join(ROOT, "test/chunked/fixtures", name);
    for (const call of ["label", "distanceTransform"]) {
      for (const [extension, compression] of [
        ["zarr", "zstd"],
        ["zarr", "none"],
        ["ome.zarr", "zstd"],
      ]) {
        const options = { threshold: 200, chunks: [2, 3, 4], compression };
        const write = (output) => chunked[call](input, { ...options, output });
        await add({ kind: "chunked", input, call, threshold: options.threshold }, extension, write);
      }
    }
  }
}

async function addClouds() {
  for (const input of [
    ...filesIn(fixtures, CLOUD_FIXTURES),
    ...filesIn(corpus, /\.(la[sz]|ply)$/),
  ]) {
    const like = await readCloud(input);
    const cluster = Uint32Array.from({ length: like.positions.length / 3 }, (_, i) => 7 * i);
    const cloud = { positions: like.positions, attributes: { ...like.attributes, cluster } };
    for (const extension of ["las", "ply", "npy"]) {
      await add({ kind: "cloud", input }, extension, (path) => writeCloud(path, cloud, { like }));
    }
  }
}

try {
  await addCountingGrids();
  await addCopiedGrids();
  await addChunkedResults();
  await addClouds();
  writeFileSync(join(folder, "cases.json"), JSON.stringify(cases));
  const args = [join(ROOT, "scripts/interop/compare.py"), join(folder, "cases.json")];
  const { status, error } = spawnSync(process.env.PYTHON ?? "python3", args, { stdio: "inherit" });
  if (error) console.error(`${error.message}: set PYTHON to a Python with the packages above`);
  process.exitCode = status ?? 1;
} finally {
  rmSync(folder, { recursive: true });
}
