// Folders of images on the command line, from the start of the process to its end, beside batches.py.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeGrid } from "vicinal/io";
import { readGrid } from "vicinal/node";
import { checkFacts } from "./checks.js";
import { hasJobFile, jobFile, mirror } from "./mirrored.js";
import { askPython, COMMAND, timeProcess } from "./whole.js";
import { hash, scannedBalls } from "./workloads.js";

const SETS = { plate: { count: 3072, side: 1080 }, thumbnails: { count: 16384, side: 256 } };
export const JOBS = {
  otsu: ["Otsu to one table", "--threshold otsu"],
  nuclei: [
    "the nuclei recipe",
    "--smooth 1 --subtract-background 25 --threshold otsu --fill-holes --split --min-size 20",
  ],
};

export function batchRows(backends) {
  return Object.keys(SETS).flatMap((set) =>
    Object.entries(JOBS).flatMap(([job, [title, line]]) =>
      backends.map((backend) => {
        const group = `${set}, ${title}`;
        return {
          name: `batch ${group}, ${backend}`,
          engine: "job",
          group,
          set,
          job,
          line,
          backend,
        };
      }),
    ),
  );
}

/** Real nuclei where VICINAL_CORPUS has them beside it, and else generated ones. */
async function sourceImage() {
  const name = "plate/site_D.tif";
  const { data, shape } = hasJobFile(name)
    ? await readGrid(jobFile(name))
    : scannedBalls([512, 512], 250, 9);
  return { data: Uint16Array.from(data), shape };
}

/** Each image is a shifted, mirrored tiling of the source, with noise. */
export async function writeImages(folder, count, side) {
  const source = await sourceImage();
  const noise = Uint8Array.from({ length: side * side + count }, (_, at) => hash(at + 1) % 4);
  mkdirSync(folder, { recursive: true });
  for (let at = 0; at < count; at++) {
    const shifts = [1, 2].map((axis) => hash(2 * at + axis) % 4096);
    const image = mirror(source, [side, side], shifts);
    for (let pixel = 0; pixel < side * side; pixel++) image.data[pixel] += noise[pixel + at];
    const name = `${String(at).padStart(5, "0")}.tif`;
    writeFileSync(join(folder, name), await encodeGrid(image, { format: "tiff" }));
  }
}

/** Python's Otsu job must find the same objects. Its seeds for splitting differ, and so do its parts. */
export async function runBatches(rows, { folder, scale, runs, withPeers, record }) {
  for (const [set, { count, side }] of Object.entries(SETS)) {
    const [own, images] = [rows.filter((row) => row.set === set), join(folder, set)];
    if (own.length === 0) continue;
    const files = Math.ceil(count * scale);
    await writeImages(images, files, side);
    const [peers, counts] = [{}, {}];
    for (const row of own) {
      const args = [COMMAND, "label", "*.tif", ...row.line.split(" "), "--table", "../table.csv"];
      if (withPeers) peers[row.job] ??= await askPython("batches.py", row.job, images);
      const peer = peers[row.job];
      try {
        // A GPU's driver stores the shaders on disk at their first use, which is not timed.
        if (row.backend !== "cpu" && row.job === "nuclei")
          await timeProcess([...args.with(2, "0000*.tif"), "--backend", "gpu"], images, 1).catch(
            () => {},
          );
        const { stdout, ...times } = await timeProcess(
          [...args, "--json", "--backend", row.backend],
          images,
          runs,
        );
        const results = stdout
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line));
        const facts = { count: results.reduce((sum, { count }) => sum + count, 0) };
        const sources = [["Python", peer?.facts], counts[row.job] ?? []].filter(
          ([, known]) => known?.count,
        );
        for (const [source, known] of sources) checkFacts(facts, known, source);
        counts[row.job] ??= [row.backend, facts];
        const checkedBy = sources.map(([source]) => source);
        record(row, { ...times, files, ranOn: results.at(-1).backend, facts, checkedBy, peer });
      } catch ({ message }) {
        record(row, { error: message, peer });
      }
    }
    rmSync(images, { recursive: true });
  }
}
