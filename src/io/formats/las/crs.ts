// The coordinate reference system of a LAS file, from its WKT or else from its GeoTIFF keys.
import { textOf, viewOf } from "../../bytes.js";
import type { LasRecord } from "../../kept-headers.js";
import type { CloudMeta } from "../../cloud-types.js";
import { WKT_RECORD } from "./header.js";

type CrsFacts = Pick<CloudMeta, "crs" | "crsName" | "unit" | "verticalUnit">;

const UNIT_SPELLINGS: [unit: string, spelling: RegExp][] = [
  ["m", /^met(er|re)/i],
  ["US ft", /survey|_us$/i],
  ["ft", /f(oo|ee)t/i],
];

function lastUnitIn(wkt: string): string | undefined {
  const name = [...wkt.matchAll(/UNIT\s*\[\s*"([^"]*)"/g)].at(-1)?.[1] ?? "";
  return UNIT_SPELLINGS.find(([, spelling]) => spelling.test(name))?.[0];
}

/** The last unit before any vertical system is that of x and y, in WKT 1 and 2. */
function unitsInWkt(wkt: string): CrsFacts {
  const [horizontal, vertical = ""] = wkt.split(/\bVERT(?:_CS|CS|CRS)\s*\[/);
  const isGeographic =
    !/\bPROJ(CS|CRS)\s*\[/.test(horizontal) && /\bGEOG(CS|CRS)\s*\[/.test(horizontal);
  return {
    unit: isGeographic ? "degree" : lastUnitIn(horizontal),
    verticalUnit: lastUnitIn(vertical),
  };
}

const KEYS = {
  model: 1024,
  citation: 1026,
  geographic: 2048,
  projected: 3072,
  projectedCitation: 3073,
  unit: 3076,
  verticalUnit: 4099,
};
const [KEY_RECORD, TEXT_RECORD, USER_DEFINED, GEOGRAPHIC_MODEL] = [34735, 34737, 32767, 2];
const LINEAR_UNITS: Record<number, string> = { 9001: "m", 9002: "ft", 9003: "US ft" };

function factsInKeys(directory: Uint8Array, texts: Uint8Array): CrsFacts {
  const keys = new Map<number, { length: number; value: number }>();
  const view = viewOf(directory);
  for (let at = 8; at + 8 <= directory.length; at += 8) {
    keys.set(view.getUint16(at, true), {
      length: view.getUint16(at + 4, true),
      value: view.getUint16(at + 6, true),
    });
  }
  const [projected, geographic, model, unit] = [
    KEYS.projected,
    KEYS.geographic,
    KEYS.model,
    KEYS.unit,
  ].map((key) => keys.get(key)?.value);
  const code = projected ?? geographic;
  const cited = keys.get(KEYS.projectedCitation) ?? keys.get(KEYS.citation);
  const citation = cited && textOf(texts.subarray(cited.value, cited.value + cited.length));
  const isGeographic = model === GEOGRAPHIC_MODEL || (!model && !projected && geographic);
  return {
    crs: code && code < USER_DEFINED ? `EPSG:${code}` : undefined,
    crsName: citation?.split(/[|\0]/)[0].trim(),
    unit: isGeographic ? "degree" : LINEAR_UNITS[unit!],
    verticalUnit: LINEAR_UNITS[keys.get(KEYS.verticalUnit)?.value ?? 0],
  };
}

export function crsFactsOf(records: readonly LasRecord[]): CrsFacts {
  const bodyOf = (id: number): Uint8Array =>
    records.find((record) => record.user === WKT_RECORD.user && record.id === id)?.body ??
    new Uint8Array(0);
  const wkt = textOf(bodyOf(WKT_RECORD.id)).split("\0")[0].trim();
  const facts = wkt.includes("[")
    ? { crs: wkt, crsName: /"([^"]*)"/.exec(wkt)?.[1], ...unitsInWkt(wkt) }
    : factsInKeys(bodyOf(KEY_RECORD), bodyOf(TEXT_RECORD));
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => value));
}
