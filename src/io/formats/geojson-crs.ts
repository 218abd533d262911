// The coordinate reference system of outlines. GeoJSON assumes WGS 84, but GDAL, and so most
// programs, still honour the older member `crs`, whose name may be a code or a WKT.
import { invalid } from "../../core/errors.js";
import { GEO_KEYS, geoKeyOf } from "../grid/placement.js";
import type { GridMeta } from "../types.js";

const [PROJECTED, GEOGRAPHIC, USER_DEFINED, WGS_84] = [1, 2, 32767, 4326];
const METRES_IN: Record<string, number> = { m: 1, ft: 0.3048, "US ft": 1200 / 3937 };

/** The meta of a map from `rasterize` also holds that of its cloud. */
type MapMeta = Partial<GridMeta> & { crs?: string };

function nameOfCode(code: number): string | undefined {
  return code === WGS_84 ? undefined : `urn:ogc:def:crs:EPSG::${code}`;
}

/** For a map in no known system, whose coordinates would else be taken for degrees. */
function localSystem({ unit = "" }: MapMeta): string {
  return `LOCAL_CS["unknown",UNIT["${unit in METRES_IN ? unit : "unknown"}",${METRES_IN[unit] ?? 1}]]`;
}

function nameInGeoTiff(meta: MapMeta): string | undefined {
  const { pixelScale, tiepoints, transformation, geoText = "" } = meta.tiff!.geoTags!;
  if (!transformation && !(pixelScale && tiepoints)) {
    // Without any place, the outlines are in pixels, which belong to no system.
    if (!tiepoints) return undefined;
    throw invalid(
      "the map's control points fit no even grid, so its outlines have no place: warp the map first, or write .svg",
    );
  }
  const model = geoKeyOf(meta, GEO_KEYS.model);
  const projected = geoKeyOf(meta, GEO_KEYS.projectedCrs);
  const code =
    projected ?? (model === PROJECTED ? undefined : geoKeyOf(meta, GEO_KEYS.geographicCrs));
  if (code && code !== USER_DEFINED) return nameOfCode(code);
  const wkt = /ESRI PE String = ([^|]+)/.exec(String(geoText))?.[1];
  if (wkt) return wkt;
  if (!code && model !== GEOGRAPHIC && !geoKeyOf(meta, GEO_KEYS.projectionMethod))
    return localSystem(meta);
  throw invalid(
    "the map's coordinate system has neither an EPSG code nor a WKT, so GeoJSON cannot name it: " +
      "assign the map one, or write .svg",
  );
}

function nameOf(meta: MapMeta): string | undefined {
  if (meta.tiff?.geoTags) return nameInGeoTiff(meta);
  if (meta.format !== "raster") return undefined;
  const code = /^EPSG:(\d+)$/.exec(meta.crs ?? "")?.[1];
  return code ? nameOfCode(Number(code)) : (meta.crs ?? localSystem(meta));
}

/** The member with its comma, or nothing for WGS 84 and for an image that is no map. */
export function crsMemberOf(meta: MapMeta): string {
  const name = nameOf(meta);
  return name ? `"crs":${JSON.stringify({ type: "name", properties: { name } })},` : "";
}
