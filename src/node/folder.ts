// A folder of slices, of frames, or of DICOM files, which may lie in folders below it.
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { gridFromList } from "../io/grid/file-list.js";
import type { ListedFile } from "../io/binary/source.js";
import type { GridFile, ReadGridOptions } from "../io/types.js";
import { PROCESS_GATE } from "./confinement.js";
import { refuseOn, withFile } from "./file-source.js";
import { holdsZarr } from "./zarr/detect.js";

/** DICOM allows a path on a medium to have eight components. */
const DEEPEST_FOLDER = 8;

function listed(name: string): ListedFile {
  return { name, lend: (use) => withFile(name, [], use) };
}

/** Links to folders are not followed, since they may form a loop. */
async function filesBelow(folder: string, depth = 0): Promise<ListedFile[]> {
  const found: ListedFile[][] = [];
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(
    refuseOn("read", folder),
  )) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".")) continue;
    if (!entry.isDirectory()) found.push(depth > 0 ? [listed(path)] : []);
    else if (depth < DEEPEST_FOLDER && !holdsZarr(path))
      found.push(await filesBelow(path, depth + 1));
  }
  return found.flat();
}

export async function readFolder(path: string, options: ReadGridOptions): Promise<GridFile> {
  const entries = await readdir(PROCESS_GATE(path)).catch(refuseOn("read", path));
  const files = entries.map((entry) => listed(join(path, entry)));
  const folder = { path, filesBelow: () => filesBelow(path) };
  const { grid, used } = await gridFromList(files, options, folder);
  return { ...grid, meta: { ...grid.meta, files: used.map(({ name }) => resolve(name!)) } };
}
