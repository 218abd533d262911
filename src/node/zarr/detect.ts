// Tells Zarr from other paths without loading its reader.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ZARR_METADATA } from "../../io/zarr/names.js";

export function holdsZarr(folder: string): boolean {
  return ZARR_METADATA.some((name) => existsSync(join(folder, name)));
}

export function namesZarr(path: string): boolean {
  return /\.zarr[/\\]*$/i.test(path);
}
