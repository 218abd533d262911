// Compiles a command's shaders ahead of its input, by running it on a small stand-in.
import { type Engine, type TypedArray, VicinalError } from "vicinal";
import type { CloudFile, FileKind, GridFile } from "vicinal/io";
import type { BatchItem } from "./batch-item.js";
import type { Header } from "./reading.js";

/** A side is cut by multiples of these, since its remainder decides which variant of a pass runs. */
const [IMAGE_STEP, VOLUME_STEP] = [256, 16];
const STRIPE_CELLS = 8;
const POINTS = 512;

function arrayOf({ dtype }: Header, length: number): TypedArray {
  const name = `${dtype[0].toUpperCase()}${dtype.slice(1)}Array`.replace(/^[IU]\w+64/, "Big$&");
  return new globalThis[name as "Uint8Array"](length);
}

/** Stripes of a high value, which most thresholds take for foreground. */
function gridLike(header: Header): GridFile {
  const step = header.shape.length === 2 ? IMAGE_STEP : VOLUME_STEP;
  const shape = header.shape.map((side) => Math.min(side, step + (side % step)));
  const data = arrayOf(
    header,
    shape.reduce((cells, side) => cells * side),
  );
  const bytes = new Uint8Array(data.buffer);
  const stripe = STRIPE_CELLS * data.BYTES_PER_ELEMENT;
  for (let at = 0; at < bytes.length; at += 2 * stripe) bytes.fill(0x70, at, at + stripe);
  return { data, shape, spacing: shape.map(() => 1), meta: { format: "npy" } };
}

/** Points that fill the unit cube evenly. In float64, they need all its bits. */
function cloudLike(header: Header): CloudFile {
  const positions = arrayOf(header, 3 * POINTS) as Float64Array;
  positions.forEach((_, at) => (positions[at] = (at * Math.sqrt([2, 5, 7][at % 3])) % 1));
  return { positions, attributes: {}, meta: { format: "npy" } };
}

export interface Rehearsal {
  input: string;
  kind: FileKind;
  header: Header;
  engine: Engine;
  /** No call starts after it. */
  signal: AbortSignal;
}

/** It writes and prints nothing. Whatever fails here fails again in earnest, or does not matter. */
export async function rehearse<Flag extends string>(
  work: (item: BatchItem<Flag>) => Promise<unknown>,
  { input, kind, header, engine, signal }: Rehearsal,
): Promise<void> {
  const ignore = (): undefined => {};
  const goOn = (): void => signal.throwIfAborted();
  const only = (wanted: FileKind): Header => {
    if (wanted !== kind) throw new VicinalError("unsupported-format", `this is no ${wanted}`);
    return header;
  };
  const stoppable = new Proxy(engine, { get: (_, name: keyof Engine) => (goOn(), engine[name]) });
  await work({
    input,
    readGrid: async () => gridLike(only("grid")),
    readCloud: async () => cloudLike(only("cloud")),
    opened: (file) => file,
    engine: async () => stoppable,
    checkBackend: () => Promise.reject(new Error("work in chunks is not rehearsed")),
    onProgress: goOn,
    writing: {},
    ...{ onLongProgress: ignore, pathOf: ignore, ranOn: ignore },
    ...{ hint: ignore, write: ignore, addRows: ignore },
  }).catch(ignore);
}
