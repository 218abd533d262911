// A map from `rasterize`, whose y rises, as a GeoTIFF, whose first row is the northernmost.
import { textOf, viewOf } from "../../bytes.js";
import type { TiffPlacement } from "../../kept-headers.js";
import type { CloudMeta } from "../../cloud-types.js";
import type { OutgoingGrid } from "../../types.js";

type GeoTags = NonNullable<TiffPlacement["geoTags"]>;
type Crs = Pick<CloudMeta, "crs" | "unit" | "las">;

const [KEY_TAG, DOUBLES_TAG, TEXT_TAG] = [34735, 34736, 34737];
const KEYS = {
  model: 1024,
  raster: 1025,
  geographic: 2048,
  projected: 3072,
  citation: 3073,
  unit: 3076,
};
const [PROJECTED, GEOGRAPHIC, USER_DEFINED, CELLS_ARE_AREAS] = [1, 2, 32767, 1];
const UNIT_CODES: Record<string, number> = { m: 9001, ft: 9002, "US ft": 9003 };

/** A key is its number, the tag that holds its values or else 0, their count, and its value or their place. */
function directoryOf(keys: number[][]): number[] {
  const all = [
    ...keys.filter(([key]) => key > 0 && key !== KEYS.raster),
    [KEYS.raster, 0, 1, CELLS_ARE_AREAS],
  ];
  return [1, 1, 0, all.length, ...all.sort(([a], [b]) => a - b).flat()];
}

/** Older LAS files hold GeoTIFF's own three tags. */
function tagsInLas({ las }: Crs): GeoTags | undefined {
  const [keys, doubles, text] = [KEY_TAG, DOUBLES_TAG, TEXT_TAG].map(
    (tag) => las?.records.find(({ user, id }) => user === "LASF_Projection" && id === tag)?.body,
  );
  if (!keys || keys.length < 16) return undefined;
  const entries = Array.from({ length: (keys.length >> 3) - 1 }, (_, key) =>
    [0, 2, 4, 6].map((at) => viewOf(keys).getUint16(8 * key + 8 + at, true)),
  );
  const geoDoubles = Array.from({ length: (doubles?.length ?? 0) >> 3 }, (_, at) =>
    viewOf(doubles!).getFloat64(8 * at, true),
  );
  return {
    geoKeys: directoryOf(entries),
    ...(geoDoubles.length > 0 && { geoDoubles }),
    ...(text && { geoText: textOf(text).replaceAll("\0", "|") }),
  };
}

/** The projected system within a WKT, or else the geographic one, and the EPSG code that it ends in. */
function horizontalPart(wkt: string): { text: string; code: number } {
  const start = (/\bPROJ(CS|CRS)\s*\[/.exec(wkt) ?? /\bGEOG(CS|CRS)\s*\[/.exec(wkt))?.index ?? 0;
  let [depth, end] = [0, wkt.length];
  for (const { 0: mark, index } of wkt.slice(start).matchAll(/"[^"]*"|[[\]]/g)) {
    depth += Number(mark === "[") - Number(mark === "]");
    if (mark !== "]" || depth > 0) continue;
    end = start + index + 1;
    break;
  }
  const text = wkt.slice(start, end);
  return { text, code: Number(/(?:AUTHORITY|ID)\["EPSG", ?"?(\d+)"?\]\s*\]$/.exec(text)?.[1]) };
}

/** A system without a code goes in as text, in the way that GDAL and ArcGIS read. */
function tagsFor(meta: Crs): GeoTags {
  const { crs = "", unit = "" } = meta;
  const { text, code } = crs.includes("[")
    ? horizontalPart(crs)
    : { text: "", code: Number(crs.slice(5)) };
  const fromLas = text ? undefined : tagsInLas(meta);
  if (fromLas) return fromLas;
  const keys = unit in UNIT_CODES ? [[KEYS.unit, 0, 1, UNIT_CODES[unit]]] : [];
  if (code > 0 && code < USER_DEFINED) {
    const [model, key] =
      unit === "degree" ? [GEOGRAPHIC, KEYS.geographic] : [PROJECTED, KEYS.projected];
    return { geoKeys: directoryOf([...keys, [KEYS.model, 0, 1, model], [key, 0, 1, code]]) };
  }
  if (!text) return { geoKeys: directoryOf(keys) };
  const geoText = `ESRI PE String = ${text.replace(/[^ -{]/g, " ")}|`;
  keys.push([KEYS.model, 0, 1, USER_DEFINED], [KEYS.citation, TEXT_TAG, geoText.length, 0]);
  return { geoKeys: directoryOf(keys), geoText };
}

export function northUp(grid: OutgoingGrid): OutgoingGrid {
  const { data, shape, spacing, meta } = grid;
  if (meta.format !== "raster" || !meta.origin || !spacing || shape.length !== 2) return grid;
  const [[rows, columns], [stepY, stepX], [y, x]] = [shape, spacing, meta.origin];
  const flipped = data.slice();
  for (let row = 0; row < rows; row++) {
    flipped.set(
      data.subarray(row * columns, (row + 1) * columns) as never,
      (rows - 1 - row) * columns,
    );
  }
  const geoTags = {
    pixelScale: [stepX, stepY, 0],
    tiepoints: [0, 0, 0, x - stepX / 2, y + (rows - 0.5) * stepY, 0],
    ...tagsFor(meta),
  };
  return { ...grid, data: flipped, meta: { ...meta, tiff: { geoTags } } };
}
