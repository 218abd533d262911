import { once } from "node:events";
import { accessSync, constants, readdirSync, statSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Command } from "commander";
import { VicinalError } from "vicinal";
import { describeZarr, readGrid } from "vicinal/node";
import { described, flag, whole } from "../../core/declarations.js";
import { formatOf } from "../../io/formats.js";
import { toJson } from "../../pipeline/option-text.js";
import { addFlags } from "../flags.js";
import { RUN_FLAGS, type RunFlags } from "../../presets/run-flags.js";
import { createViewerServer, HOST } from "../viewer-server.js";

interface Flags extends RunFlags {
  port?: number;
  open: boolean;
}

const MAY_HAVE_PARTS = /\.(nhdr|mhd|ome\.tiff?)$/i;

/** A folder's images, or else its clouds. The page asks what they make together. DICOM tells that itself. */
function knownFilesIn(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => !name.startsWith("."));
  const isSpecial = (name: string): boolean =>
    formatOf(name)?.name === "dicom" ||
    (/^[^.]*$/.test(name) && statSync(join(folder, name)).isFile()) ||
    MAY_HAVE_PARTS.test(name);
  if (names.some(isSpecial)) return [];
  const images = names.filter((name) => formatOf(name)?.reads.includes("grid"));
  const known = images[0] ? images : names.filter((name) => /\.(la[sz]|ply|pcd)$/i.test(name));
  return known.map((name) => join(folder, name));
}

/** The page reads a single file itself. Which files make up a volume, only reading it tells. */
async function filesOf(path: string): Promise<string[]> {
  try {
    accessSync(path, constants.R_OK);
  } catch {
    const message = `cannot read ${path}: check its name, and that you may read it`;
    throw new VicinalError("invalid-input", message);
  }
  if (await describeZarr(path, { channel: 0, frame: 0 })) {
    const message = `${path} is a Zarr store, which is not served: run vicinal view without it, and drop its folder on the page`;
    throw new VicinalError("unsupported-format", message);
  }
  if (!statSync(path).isDirectory() && !MAY_HAVE_PARTS.test(path)) return [path];
  const separate = statSync(path).isDirectory() ? knownFilesIn(path) : [];
  if (separate.length > 1) return separate;
  // Any series of a folder of DICOM brings the files of all. The page asks what to do about a gap.
  const series = statSync(path).isDirectory() ? 0 : undefined;
  const options = { channel: 0, series, missingSlices: "ignore" } as const;
  // Slices without time points refuse a frame, so the files must ask for one.
  const { meta } = await readGrid(path, options).catch((error: VicinalError) => {
    if (error.option !== "frame") throw error;
    return readGrid(path, { ...options, frame: 0 });
  });
  return meta.files!;
}

async function view(path: string | undefined, flags: Flags): Promise<void> {
  const start = performance.now();
  const { port = 0, backend, threads } = flags;
  const files = path === undefined ? [] : await filesOf(path);
  const isFolder = path !== undefined && statSync(path).isDirectory();
  const server = createViewerServer({ path, files, isFolder });
  await once(server.listen(port, HOST), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const message = `cannot listen on port ${port} (${code}): leave out --port to take a free one`;
    throw new VicinalError("invalid-input", message);
  });

  const url = new URL(`http://${HOST}:${(server.address() as AddressInfo).port}/`);
  if (backend === "cpu") url.searchParams.set("backend", backend);
  if (threads) url.searchParams.set("threads", String(threads));
  const seconds = Math.round(performance.now() - start) / 1000;
  if (flags.json) console.log(toJson({ input: path, backend, seconds, url }));
  else console.log(flags.quiet ? url.href : `The page is at ${url} (Ctrl+C stops it)`);
  // Where no browser opens, the address is there to be copied.
  if (flags.open) await (await import("open")).default(url.href).catch(() => {});
}

export function define(command: Command): void {
  command
    .summary("choose a threshold or a radius by looking, in a browser")
    .description(`Serves the browser page, and that one file, on ${HOST} until it is stopped.`)
    .argument("[file]", "any file that the other commands read, or a folder of them");
  const port = described(whole(0, 65535), "The port. The default is any free one.");
  addFlags(command, {
    Options: { port, open: described(flag(true), "Opens a browser.") },
    Everywhere: RUN_FLAGS,
  }).action(view);
}
