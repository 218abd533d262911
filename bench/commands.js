// Times every command on a small real file, and on that file mirrored up to a large one.
// node bench/commands.js --help
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { readGrid, writeCloud, writeGrid } from "vicinal/node";
import { jobFile, mirror, mirroredSurvey } from "./mirrored.js";
import { COMMAND, timeProcess } from "./whole.js";

const RECIPE =
  "--smooth 1 --subtract-background 25 --threshold otsu --fill-holes --split --min-size 20";
const LINES = [
  "label cells.tif --threshold otsu --table out.csv",
  "label cells.tif --threshold otsu -o out.tif --preview out.png",
  `label cells.tif ${RECIPE} --shapes --table out.csv --outlines out.geojson`,
  "label rock.tif --split --table out.csv -o out.nii.gz",
  "measure pores.tif --shapes --table out.csv --contacts contacts.csv",
  "measure pores.tif --gaps --table out.csv --contacts contacts.csv --throats",
  "label cells.tif --threshold li --seeds nuclei.tif --along-values --table out.csv",
  "distance rock.tif -o out.tif",
  "clean rock.tif --opening 2 --fill-holes --min-size 20 -o out.tif",
  "thickness rock.tif --histogram out.csv",
  "skeleton rock.tif --table out.csv",
  "mesh pores.tif -o out.glb",
  "mesh opened.tif -o out.obj",
  "voxelize opened.stl --voxel-size 2 -o out.nrrd",
  "compare opened.ply opened.stl",
  "compare rock.tif opened.tif",
  "compare rock.tif opened.tif --objects --table out.csv",
  "convert rock.tif -o out.nii.gz",
  "info rock.tif",
  "ground survey.laz -o out.laz",
  "ground survey.laz --terrain out.tif --cell-size 3",
  "cluster survey.laz --above-ground 6 --radius 5 --min-size 5 --table out.csv",
  "cluster survey.laz --above-ground 6 --radius 5 --min-size 5 --outlines out.geojson",
  "planes survey.laz --distance 0.5 --count 4",
  "normals survey.laz -o out.laz",
  "denoise survey.laz -o out.laz",
  "downsample survey.laz --voxel-size 5 -o out.laz",
  "neighbors survey.laz -k 4 -o out.npy",
  "rasterize survey.laz --cell-size 3 -o out.tif",
  "rasterize survey.laz --cell-size 3 --fill idw -o out.tif",
  "compare surface.tif terrain.tif",
  "voxelize survey.laz --voxel-size 20 -o out.nrrd",
  "compare survey.laz thinned.laz",
  "align thinned.laz survey.laz --matrix out.txt --force",
  "align thinned.laz survey.laz --global --matrix out.txt --force",
  "change survey.laz survey.las --cores thinned.laz --radius 8 -o out.laz",
  "convert survey.laz -o out.las",
  "convert survey.las -o out.ply",
  "convert survey.ply -o out.csv",
  "convert survey.csv -o out.ply",
  "info survey.laz",
];

const flags = new Command("node bench/commands.js")
  .description("Needs the folder jobs beside VICINAL_CORPUS.")
  .option("--only <pattern>", "commands whose line matches", (text) => new RegExp(text), /./)
  .option("--sizes <list>", "small, large, or both", (text) => text.split(","), ["small", "large"])
  .option("--scale <share>", "multiplies the large inputs' pixels and points", Number, 1)
  .option("--runs <count>", "each time is the median of this many", Number, 3)
  .option("--backend <name>", "the engine", "auto")
  .option("--beside <script>", "another build's dist/cli/main.js, to time as well", (path) =>
    resolve(path),
  )
  .option("--folder <path>", "keeps the inputs there, for the next run", (path) => resolve(path))
  .parse()
  .opts();

async function writeInputs(folder, isLarge) {
  mkdirSync(folder, { recursive: true });
  const cube = Array(3).fill(Math.round(400 * Math.cbrt(flags.scale)));
  const image = [7001, 9007].map((side) => Math.round(side * Math.sqrt(flags.scale)));
  for (const [name, source, shape] of [
    ["cells.tif", "plate/site_D.tif", image],
    ["rock.tif", "sandstone.tif", cube],
  ]) {
    const grid = await readGrid(jobFile(source));
    await writeGrid(join(folder, name), mirror(grid, isLarge ? shape : grid.shape));
  }
  const side = isLarge ? Math.round(10 * Math.sqrt(flags.scale)) : 1;
  const survey = await mirroredSurvey("../corpus/clouds/autzen-1.2.laz", side);
  for (const ending of ["las", "ply", "laz", "csv"])
    await writeCloud(join(folder, `survey.${ending}`), survey);
  for (const line of [
    "label rock.tif --split -o pores.tif",
    "clean rock.tif --opening 2 -o opened.tif",
    "label cells.tif --threshold otsu --min-size 20 -o nuclei.tif",
    "mesh opened.tif --simplify 0.2 -o opened.stl",
    "mesh opened.tif -o opened.ply",
    "rasterize survey.laz --cell-size 3 -o surface.tif",
    "ground survey.laz --terrain terrain.tif --cell-size 3",
    "downsample survey.laz --voxel-size 12 -o thinned.laz",
  ])
    execFileSync(process.execPath, [COMMAND, ...line.split(" "), "-q"], { cwd: folder });
}

async function timeLine(line, folder) {
  const words = [
    ...line.split(" "),
    ...(line.startsWith("info") ? [] : ["--backend", flags.backend]),
  ];
  const time = (script) =>
    timeProcess([...script, ...words], folder, flags.runs).then(
      ({ milliseconds }) => milliseconds.toFixed(0),
      () => "failed",
    );
  const isLarge = folder.endsWith("large");
  const watch = isLarge ? ["--import", new URL("serial-share.js", import.meta.url).href] : [];
  return [
    await time([...watch, COMMAND]),
    ...(flags.beside ? [await time([flags.beside])] : []),
    ...(isLarge ? [`${Math.round(100 * readFileSync(process.env.SERIAL_SHARE, "utf8"))}%`] : []),
  ];
}

const root = flags.folder ?? mkdtempSync(join(tmpdir(), "vicinal-bench-"));
if (!flags.folder) process.on("exit", () => rmSync(root, { recursive: true }));
process.env.SERIAL_SHARE = join(root, "share.txt");
for (const size of flags.sizes)
  if (!existsSync(join(root, size, "thinned.laz")))
    await writeInputs(join(root, size), size === "large");

const print = (cells) => console.log(`| ${cells.join(" | ")} |`);
const titles = flags.sizes.flatMap((size) => [
  `${size}, ms`,
  ...(flags.beside ? ["beside"] : []),
  ...(size === "large" ? ["one thread alone"] : []),
]);
print(["Command", ...titles]);
print(["---", ...titles.map(() => "---")]);
for (const line of LINES.filter((one) => flags.only.test(one))) {
  const cells = [`\`${line.replace(RECIPE, "RECIPE")}\``];
  for (const size of flags.sizes) cells.push(...(await timeLine(line, join(root, size))));
  print(cells);
}
