// Writes Zarr version 3: a plain array, or an OME-Zarr image under a name that ends in .ome.zarr.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  allocate,
  asBytes,
  bytesOf,
  type DType,
  dtypeOf,
  type TypedArray,
} from "../../core/dtype.js";
import { toTriple, type Triple } from "../../core/grid.js";
import { utf8 } from "../../io/binary/bytes.js";
import type { OutgoingGrid } from "../../io/types.js";
import { uprightOrigin } from "../../io/grid/world.js";
import { Blocks, cellsIn, copyCells, growBlock, packedView, type View } from "../../core/boxes.js";
import { writeDraft } from "../drafts.js";
import { flushTree } from "../durable.js";
import { checkReplaceable } from "../whole-folder.js";
import { omeAttributes, type Placement } from "../../io/zarr/ome.js";

export type Compression = "zstd" | "none";

export interface ZarrLayout extends Placement {
  readonly shape: readonly number[];
  readonly chunk: Triple;
  readonly dtype: DType;
  readonly compression: Compression;
  readonly ome: boolean;
}

/** Stores a file of the new folder under a name with slashes. */
export type Put = (name: string, bytes: Uint8Array) => void | Promise<void>;

const ZSTD = { level: 1, checksum: false };

type Encoder = Pick<typeof import("@bokuweb/zstd-wasm"), "compress">;
let encoder: Promise<Encoder> | undefined;

/** zarrita's own encoder spends three quarters of its time copying its input, a byte at a time. */
function loadEncoder(): Promise<Encoder> {
  return (encoder ??= import("@bokuweb/zstd-wasm").then((zstd) => zstd.init().then(() => zstd)));
}

export function namesOme(path: string): boolean {
  return /\.ome\.zarr[/\\]*$/i.test(path);
}

export class ZarrWriter {
  private readonly prefix: string;
  private padded?: TypedArray;

  constructor(
    private readonly layout: ZarrLayout,
    private readonly put: Put,
  ) {
    this.prefix = layout.ome ? "0/" : "";
  }

  /** Chunks at the far edges are stored at full size, with zeros beyond the grid. */
  private fullChunk(cells: View, size: Triple): TypedArray {
    const { chunk, dtype } = this.layout;
    const isWhole = cellsIn(size) === cellsIn(chunk);
    if (isWhole && String(cells.stride) === String(packedView(cells.data, chunk).stride)) {
      return cells.data.subarray(cells.offset, cells.offset + cellsIn(chunk));
    }
    this.padded ??= allocate(dtype, cellsIn(chunk));
    if (!isWhole) asBytes(this.padded).fill(0);
    copyCells(packedView(this.padded, chunk), cells, size);
    return this.padded;
  }

  /** A chunk that is never written reads as zeros. */
  async writeChunk(place: Triple, cells: View, size: Triple): Promise<void> {
    const { shape, compression } = this.layout;
    let bytes = asBytes(this.fullChunk(cells, size));
    if (compression === "zstd") bytes = (await loadEncoder()).compress(bytes, ZSTD.level);
    await this.put(`${this.prefix}c/${place.slice(-shape.length).join("/")}`, bytes);
  }

  /** Comes last, since no program opens the folder without it. */
  async writeMetadata(): Promise<void> {
    const { shape, chunk, dtype, compression, ome, spacing, origin, unit } = this.layout;
    const names = [..."zyx"].slice(-shape.length);
    const putNode = (prefix: string, node: object, attributes: object): void | Promise<void> => {
      const whole = {
        zarr_format: 3,
        ...node,
        attributes: { ...attributes, vicinal: { version: 1 } },
      };
      return this.put(`${prefix}zarr.json`, utf8(`${JSON.stringify(whole, null, 2)}\n`));
    };
    const array = {
      node_type: "array",
      shape,
      data_type: dtype,
      chunk_grid: { name: "regular", configuration: { chunk_shape: chunk.slice(-shape.length) } },
      chunk_key_encoding: { name: "default", configuration: { separator: "/" } },
      fill_value: 0,
      codecs: [
        { name: "bytes", configuration: { endian: "little" } },
        ...(compression === "zstd" ? [{ name: "zstd", configuration: ZSTD }] : []),
      ],
      dimension_names: names,
    };
    await putNode(this.prefix, array, { spacing, origin, unit });
    if (ome) await putNode("", { node_type: "group" }, omeAttributes(names, this.layout));
  }
}

function putInto(folder: string): Put {
  return (name, bytes) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  };
}

const CHUNK_BYTES = 2 ** 22;

export async function writeZarr(
  path: string,
  { data, shape, spacing, meta }: OutgoingGrid,
  inputs: readonly string[],
): Promise<void> {
  const [dtype, size] = [dtypeOf(data), toTriple(shape, 1)];
  const blocks = new Blocks(size, growBlock(size, [1, 1, 1], CHUNK_BYTES / bytesOf(dtype)));
  const corner = uprightOrigin({ spacing, meta });
  const origin = corner?.some(Boolean) ? corner.slice(0, shape.length).reverse() : undefined;
  const layout = { shape, chunk: blocks.block, dtype, spacing, origin, unit: meta.unit };
  checkReplaceable(path, inputs);
  await writeDraft(path, async (draft) => {
    const writer = new ZarrWriter(
      { ...layout, compression: "zstd", ome: namesOme(path) },
      putInto(draft),
    );
    for (let index = 0; index < blocks.count; index++) {
      const place = blocks.placeOf(index);
      const box = blocks.boxAt(place);
      await writer.writeChunk(place, packedView(data, size, box.start), box.size);
      await new Promise(setImmediate);
    }
    await writer.writeMetadata();
    await flushTree(draft);
  });
}
