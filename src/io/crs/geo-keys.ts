// GeoTIFF's keys, which name the CRS of a GeoTIFF and of a LAS file before version 1.4.
import type { CloudMeta } from "../cloud-types.js";
import type { TiffPlacement } from "../kept-headers.js";
import { UNIT_CODES, unitOfSystem } from "./units.js";
import { systemsIn } from "./wkt.js";

export type GeoTags = NonNullable<TiffPlacement["geoTags"]>;
export type CrsFacts = Pick<CloudMeta, "crs" | "crsName" | "unit" | "verticalUnit">;

/** The numbers of the three tags, which are also those of their records in LAS. */
export const [KEY_TAG, DOUBLES_TAG, TEXT_TAG] = [34735, 34736, 34737];

const KEYS = {
  model: 1024,
  raster: 1025,
  citation: 1026,
  geographic: 2048,
  projected: 3072,
  projectedCitation: 3073,
  unit: 3076,
  vertical: 4096,
  verticalUnit: 4099,
};
const [PROJECTED, GEOGRAPHIC, USER_DEFINED, CELLS_ARE_AREAS] = [1, 2, 32767, 1];

/**
 * A key's four numbers: its id, the tag that holds its values (or 0), their count, and the value
 * itself or its offset in that tag.
 */
export type GeoKey = number[];

export function directoryOf(keys: GeoKey[]): number[] {
  const all = [
    ...keys.filter(([key]) => key > 0 && key !== KEYS.raster),
    [KEYS.raster, 0, 1, CELLS_ARE_AREAS],
  ];
  // GDAL reports a vertical system only from GeoTIFF 1.1 on.
  const revision = Number(keys.some(([key]) => key === KEYS.vertical));
  return [1, 1, revision, all.length, ...all.sort(([a], [b]) => a - b).flat()];
}

export function factsInKeys(keys: readonly GeoKey[], texts: Uint8Array): CrsFacts {
  const keyOf = (number: number): GeoKey | undefined => keys.find(([key]) => key === number);
  const valueOf = (number: number): number => keyOf(number)?.[3] ?? 0;
  const unitIn = (number: number): string | undefined =>
    Object.keys(UNIT_CODES).find((unit) => UNIT_CODES[unit] === valueOf(number));
  const [model, projected, geographic] = [KEYS.model, KEYS.projected, KEYS.geographic].map(valueOf);
  const isGeographic = model === GEOGRAPHIC || (!model && !projected && geographic > 0);
  const code = isGeographic ? geographic || projected : projected;
  const [, , length = 0, start = 0] = keyOf(KEYS.projectedCitation) ?? keyOf(KEYS.citation) ?? [];
  const citation = new TextDecoder().decode(texts.subarray(start, start + length));
  return {
    crs: code > 0 && code < USER_DEFINED ? `EPSG:${code}` : undefined,
    crsName: citation.split(/[|\0]/)[0].trim(),
    unit: isGeographic ? "degree" : (unitIn(KEYS.unit) ?? unitOfSystem(code, "horizontal")),
    verticalUnit:
      unitIn(KEYS.verticalUnit) ?? unitOfSystem(valueOf(KEYS.vertical) || code, "vertical"),
  };
}

/**
 * Returns the tags for a CRS. One without an EPSG code is stored as text, in the form that GDAL and
 * ArcGIS read.
 */
export function tagsFor(meta: CrsFacts): GeoTags {
  const { crs = "" } = meta;
  const { horizontal, vertical } = systemsIn(crs);
  const code = horizontal?.code ?? Number(/^EPSG:(\d+)$/i.exec(crs)?.[1]);
  const unit = horizontal?.unit ?? meta.unit ?? unitOfSystem(code, "horizontal") ?? "";
  const keys = [
    [KEYS.unit, UNIT_CODES[unit]],
    [KEYS.vertical, vertical && Math.min(vertical.code ?? USER_DEFINED, USER_DEFINED)],
    [KEYS.verticalUnit, UNIT_CODES[vertical?.unit ?? meta.verticalUnit ?? ""]],
  ].flatMap(([key, value]): GeoKey[] => (value ? [[key!, 0, 1, value]] : []));
  if (code > 0 && code < USER_DEFINED) {
    const [model, key] =
      unit === "degree" ? [GEOGRAPHIC, KEYS.geographic] : [PROJECTED, KEYS.projected];
    return { geoKeys: directoryOf([...keys, [KEYS.model, 0, 1, model], [key, 0, 1, code]]) };
  }
  if (!horizontal) return { geoKeys: directoryOf(keys) };
  const geoText = `ESRI PE String = ${horizontal.text.replace(/[^ -{]/g, " ")}|`;
  keys.push(
    [KEYS.model, 0, 1, USER_DEFINED],
    [KEYS.projectedCitation, TEXT_TAG, geoText.length, 0],
  );
  return { geoKeys: directoryOf(keys), geoText };
}
