// Reads a Zarr store from a disk.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { unsupported } from "../../io/faults.js";
import type { GridFile, ReadGridOptions } from "../../io/types.js";
import { openStore, readWhole, type ZarrGrid } from "../../io/zarr/read.js";
import { refuseOn } from "../file-source.js";
import { holdsZarr } from "./detect.js";
import { DISK } from "./store.js";

export async function openZarr(path: string, options: ReadGridOptions): Promise<ZarrGrid> {
  try {
    statSync(path);
  } catch (error) {
    refuseOn("read", path)(error);
  }
  if (!holdsZarr(path)) {
    throw unsupported(
      `${path} has no zarr.json, .zarray or .zgroup, so it is no whole Zarr store: ` +
        "name the folder that has one, or convert the file with writeGrid",
    );
  }
  return openStore(DISK, resolve(path), path, options);
}

export async function readZarr(path: string, options: ReadGridOptions): Promise<GridFile> {
  return readWhole(await openZarr(path, options), path);
}
