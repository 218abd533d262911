// Reads a Zarr store from the files of a dropped folder. It is loaded with the first store.
import { cellsIn } from "#internal/core/boxes.js";
import { boundCodecs } from "#internal/io/zarr/codecs.js";
import { ZARR_METADATA } from "#internal/io/zarr/names.js";
import { openNode, openStore, readWhole } from "#internal/io/zarr/read.js";
import { type Folders, spanOf, storeFrom } from "#internal/io/zarr/store.js";
import type { GridFile, ReadGridOptions } from "vicinal/io";
import { inputPath } from "../job/job.js";
import type { ChosenFiles, StoredLevel } from "../protocol.js";

/** The page starts on the finest level that has at most this many pixels. */
const MOST_PIXELS_AT_FIRST = 2 ** 27;

const partsOf = (path: string): string[] => path.split("/").filter((part) => part && part !== ".");
const join = (folder: string, path: string): string => partsOf(`${folder}/${path}`).join("/");
const dirname = (path: string): string => partsOf(path).slice(0, -1).join("/");

function foldersOf({ path: root, files, paths }: ChosenFiles): Folders {
  boundCodecs();
  const byPath = new Map(files.map((file, at) => [join(root, paths![at]), file]));
  const below = (folder: string): string[] =>
    [...byPath.keys()].flatMap((path) =>
      path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : [],
    );
  return {
    ...{ join, dirname },
    basename: (path) => partsOf(path).at(-1) ?? "",
    holdsZarr: (folder) => ZARR_METADATA.some((name) => byPath.has(join(folder, name))),
    namesIn: (folder) => [...new Set(below(folder).map((path) => partsOf(path)[0]))],
    storeOf: (folder) =>
      storeFrom(
        async (key, range) => {
          const file = byPath.get(join(folder, key));
          if (!file) return undefined;
          const { offset, length } = spanOf(file.size, range);
          return new Uint8Array(await file.slice(offset, offset + length).arrayBuffer());
        },
        (key) => below(dirname(join(folder, key))).some((path) => /^\d+\//.test(path)),
      ),
  };
}

/** All arrays below the store's own folder: the levels of its image first, and then any others. */
export async function levelsOf(source: ChosenFiles): Promise<StoredLevel[]> {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const described = source.paths!.filter((path) => ZARR_METADATA.includes(partsOf(path).at(-1)!));
  const paths = [...new Set(described.map(dirname))]
    .filter(Boolean)
    .sort((a, b) => partsOf(a).length - partsOf(b).length || compare(a, b));
  const [folders, levels] = [foldersOf(source), Array<StoredLevel>()];
  for (const path of paths) {
    const node = await openNode(folders, join(source.path, path));
    if (node.kind === "array" && node.shape.length > 1) levels.push({ path, shape: node.shape });
  }
  return levels;
}

/** The level to start on. A store of one array needs none. */
export function firstLevel(levels: readonly StoredLevel[]): string | undefined {
  if (levels.length < 2) return undefined;
  const fitting = levels.find(({ shape }) => cellsIn(shape.slice(-3)) <= MOST_PIXELS_AT_FIRST);
  return (fitting ?? levels.at(-1)!).path;
}

export async function readZarr(
  source: ChosenFiles,
  level: string | undefined,
  options: ReadGridOptions,
): Promise<GridFile> {
  const path = inputPath(source.path, { level });
  return readWhole(await openStore(foldersOf(source), join(path, ""), path, options), path);
}
