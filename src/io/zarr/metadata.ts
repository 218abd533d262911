// Mends the metadata that zarrita would misread, and refuses by name what it would pass over.
import { textOf, utf8, viewOf } from "../binary/bytes.js";
import { unsupported } from "../faults.js";

interface CodecEntry {
  name: string;
  configuration?: { order?: unknown; codecs?: CodecEntry[] };
}

interface Metadata {
  fill_value?: unknown;
  dimension_separator?: string;
  codecs?: CodecEntry[];
  chunk_grid?: { name: string };
  storage_transformers?: unknown[];
}

/** Python writes NaN and infinities bare, and a 64-bit fill value has more digits than a number keeps. */
function parseLoosely(text: string): Metadata {
  const tokens =
    /("fill_value"\s*:\s*)(-?\d{16,20})(?=\s*[,}])|"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity/g;
  const isWide = /"(data_type|dtype)"\s*:\s*"(u?int64|[<>][iu]8)"/.test(text);
  return JSON.parse(
    text.replace(tokens, (token, key, digits) => {
      if (key) return isWide ? `${key}"${digits}"` : token;
      return token.startsWith('"') ? token : `"${token}"`;
    }),
  );
}

/** A float's fill value may be its bits in hexadecimal. Version 2 allows none, which reads as 0. */
function plainFill(fill: unknown): unknown {
  if (fill === null) return 0;
  if (typeof fill !== "string" || !/^0x([\da-f]{8}){1,2}$/i.test(fill)) return fill;
  const bits = viewOf(Uint8Array.from(fill.slice(2).match(/../g)!, (pair) => parseInt(pair, 16)));
  const value = bits.byteLength === 4 ? bits.getFloat32(0) : bits.getFloat64(0);
  return Number.isFinite(value) ? value : String(value);
}

function changesNothing({ name, configuration }: CodecEntry): boolean {
  const order = configuration?.order;
  return (
    name === "transpose" &&
    (order === "C" || (Array.isArray(order) && order.every((axis, i) => axis === i)))
  );
}

/** zarrita heeds only the first transpose, and nothing that stands beside sharding. */
function checkCodecs(listed: CodecEntry[]): CodecEntry[] {
  const codecs = listed.filter((codec) => !changesNothing(codec));
  const sharding = codecs.find(({ name }) => name === "sharding_indexed");
  const beside = codecs.find((codec) => sharding && codec !== sharding);
  if (beside) {
    const place = codecs.indexOf(beside) < codecs.indexOf(sharding!) ? "before" : "after";
    throw unsupported(
      `the codec ${beside.name} ${place} sharding is not read: save it with that codec inside the shards`,
    );
  }
  if (codecs.filter(({ name }) => name === "transpose").length > 1) {
    throw unsupported("two transpose codecs are not read: save it with one");
  }
  const inner = sharding?.configuration;
  if (inner?.codecs) inner.codecs = checkCodecs(inner.codecs);
  return codecs;
}

/** In version 2, xarray keeps its `_FillValue` as the array's own fill value. */
export function withFillAttribute(
  attributes: Uint8Array,
  array: Uint8Array | undefined,
): Uint8Array {
  const parsed = parseLoosely(textOf(attributes));
  const fill = array && "_ARRAY_DIMENSIONS" in parsed && parseLoosely(textOf(array)).fill_value;
  // Other writers name their axes in the same way, and fill with 0.
  return fill ? utf8(JSON.stringify({ _FillValue: fill, ...parsed })) : attributes;
}

export function isMetadataKey(key: string): boolean {
  return /\/(zarr\.json|\.zarray|\.zattrs|\.zgroup)$/.test(key);
}

/** `isNested` tells whether the array's chunks lie in folders, which OME-Zarr 0.2 leaves unsaid. */
export function mendMetadata(bytes: Uint8Array, key: string, isNested: () => boolean): Uint8Array {
  const metadata = parseLoosely(textOf(bytes));
  if (!key.endsWith(".zattrs")) {
    const { chunk_grid: grid, storage_transformers: transformers, codecs } = metadata;
    if (grid && grid.name !== "regular") {
      throw unsupported(`a ${grid.name} chunk grid is not read: save it with regular chunks`);
    }
    if (transformers?.length)
      throw unsupported("storage transformers are not read: save it without them");
    if (key.endsWith(".zarray") && !metadata.dimension_separator && isNested())
      metadata.dimension_separator = "/";
    metadata.fill_value = plainFill(metadata.fill_value);
    metadata.codecs = codecs && checkCodecs(codecs);
  }
  return utf8(JSON.stringify(metadata));
}
