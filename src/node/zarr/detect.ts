// Tells Zarr from other paths without loading its reader.
import { existsSync } from "node:fs";
import { join } from "node:path";

const METADATA = ["zarr.json", ".zarray", ".zgroup"];

export function holdsZarr(folder: string): boolean {
  return METADATA.some((name) => existsSync(join(folder, name)));
}

export function namesZarr(path: string): boolean {
  return /\.zarr[/\\]*$/i.test(path);
}
