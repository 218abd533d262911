// A cloud's CRS as the records in which LAS keeps it: a WKT, or else GeoTIFF's three tags.
import { asBytes } from "../../core/dtype.js";
import { invalid, show } from "../../core/errors.js";
import { textOf, utf8, viewOf } from "../binary/bytes.js";
import type { CloudMeta } from "../cloud-types.js";
import type { LasHeader, LasRecord } from "../kept-headers.js";
import { type CrsFacts, directoryOf, DOUBLES_TAG, factsInKeys, type GeoKey } from "./geo-keys.js";
import { type GeoTags, KEY_TAG, tagsFor, TEXT_TAG } from "./geo-keys.js";
import { systemsIn } from "./wkt.js";

const USER = "LASF_Projection";
export const WKT_RECORD = 2112;
/** The bit of a LAS header's global encoding. */
export const CRS_IS_WKT = 16;

export function crsRecord(id: number, body: Uint8Array): LasRecord {
  return { user: USER, id, description: id === WKT_RECORD ? "WKT" : "GeoTIFF", body };
}

function bodyOf(records: readonly LasRecord[], id: number): Uint8Array {
  return (
    records.find((record) => record.user === USER && record.id === id)?.body ?? new Uint8Array(0)
  );
}

function wktIn(records: readonly LasRecord[]): string | undefined {
  const wkt = textOf(bodyOf(records, WKT_RECORD)).split("\0")[0].trim();
  return wkt.includes("[") ? wkt : undefined;
}

function keysIn(records: readonly LasRecord[]): GeoKey[] {
  const body = bodyOf(records, KEY_TAG);
  return Array.from({ length: (body.length >> 3) - 1 }, (_, key) =>
    [0, 2, 4, 6].map((at) => viewOf(body).getUint16(8 * key + 8 + at, true)),
  );
}

export function hasOnlyGeoKeys(records: readonly LasRecord[]): boolean {
  return !wktIn(records) && keysIn(records).length > 0;
}

function factsInWkt(crs: string): CrsFacts {
  const { horizontal, vertical } = systemsIn(crs);
  const crsName = /"([^"]*)"/.exec(crs)?.[1];
  return { crs, crsName, unit: horizontal?.unit, verticalUnit: vertical?.unit };
}

export function crsFactsOf(records: readonly LasRecord[]): CrsFacts {
  const wkt = wktIn(records);
  const facts = wkt ? factsInWkt(wkt) : factsInKeys(keysIn(records), bodyOf(records, TEXT_TAG));
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => value));
}

export function geoTagsOf(meta: CrsFacts & { las?: LasHeader }): GeoTags {
  const records = meta.las?.records ?? [];
  if (meta.crs?.includes("[") || keysIn(records).length === 0) return tagsFor(meta);
  const [doubles, text] = [DOUBLES_TAG, TEXT_TAG].map((tag) => bodyOf(records, tag));
  const geoDoubles = Array.from({ length: doubles.length >> 3 }, (_, at) =>
    viewOf(doubles).getFloat64(8 * at, true),
  );
  return {
    geoKeys: directoryOf(keysIn(records)),
    ...(geoDoubles.length > 0 && { geoDoubles }),
    ...(text.length > 0 && { geoText: textOf(text).replaceAll("\0", "|") }),
  };
}

/**
 * Returns the CRS records that the cloud was read with, or new ones if `meta.crs` names another
 * system.
 */
export function crsRecordsOf(meta: Partial<CloudMeta>): LasRecord[] {
  const kept = meta.las?.records.filter(({ user }) => user === USER) ?? [];
  const { crs } = meta;
  if (!crs || crs === crsFactsOf(kept).crs) return kept;
  if (crs.includes("[")) return [crsRecord(WKT_RECORD, utf8(`${crs}\0`))];
  if (!(Number(/^EPSG:(\d+)$/i.exec(crs)?.[1]) < 32767)) {
    throw invalid(`meta.crs must be WKT, or "EPSG:" and a code below 32767, but is ${show(crs)}`);
  }
  // LAS allows only the first revision of the keys.
  const directory = Uint16Array.from(tagsFor(meta).geoKeys as number[]).fill(0, 2, 3);
  return [crsRecord(KEY_TAG, asBytes(directory))];
}

const NO_HEADER: LasHeader = {
  fileSourceId: 0,
  globalEncoding: CRS_IS_WKT,
  projectId: [],
  created: [],
  records: [],
};

/** The header for a LAS file, with these records in place of its own CRS. */
export function withCrsRecords(las = NO_HEADER, records: readonly LasRecord[]): LasHeader {
  // libLAS repeats the WKT under its own name.
  const others = las.records.filter(
    ({ user, id }) => user !== USER && !(user === "liblas" && id === WKT_RECORD),
  );
  const encoding = (las.globalEncoding & ~CRS_IS_WKT) | (hasOnlyGeoKeys(records) ? 0 : CRS_IS_WKT);
  return { ...las, globalEncoding: encoding, records: [...records, ...others] };
}

/** The same cloud, declared to be in the CRS of another one. No point moves. */
export function withCrsOf<C extends { meta: CloudMeta }>(cloud: C, other: { meta: CloudMeta }): C {
  const records = crsRecordsOf(other.meta);
  const { crs, crsName, unit, verticalUnit } = other.meta;
  const las = withCrsRecords(cloud.meta.las, records);
  return { ...cloud, meta: { ...cloud.meta, crs, crsName, unit, verticalUnit, las } };
}
