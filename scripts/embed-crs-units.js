// Writes the table of the EPSG systems whose unit is not the metre. LAS files often name only a code.
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const PATH = "src/io/crs/epsg-units.generated.ts";
const SOURCE = "geotiff-geokeys-to-proj4";
/** GeoTIFF keeps this range for EPSG's codes. */
const [FIRST_CODE, LAST_CODE] = [1024, 32766];

function add(table, unit, code) {
  if (unit === 1) return;
  const runs = (table[unit] ??= []);
  if (runs.at(-1) === code - 1) runs[runs.length - 1] = code;
  else runs.push(code, code);
}

export async function embedCrsUnits() {
  const { version } = JSON.parse(readFileSync(`node_modules/${SOURCE}/package.json`, "utf8"));
  const credit = `/*! Units from the EPSG Dataset of IOGP, through ${SOURCE} ${version}, BSD-3-Clause */\n`;
  if (existsSync(PATH) && readFileSync(PATH, "utf8").startsWith(credit)) return;
  const { toProj4 } = await import(SOURCE);
  const [horizontal, vertical] = [{}, {}];
  for (let code = FIRST_CODE; code <= LAST_CODE; code++) {
    const system = toProj4({ ProjectedCSTypeGeoKey: code });
    if (system.errors.CRSNotSupported === undefined) {
      // The library's own name for the unit says metre for feet too.
      const metres = Number(/\+to_meter=(\S+)/.exec(system.proj4)?.[1] ?? 1);
      add(horizontal, system.isGCS ? "degree" : metres, code);
      add(vertical, system.conversionParameters.z, code);
    } else add(vertical, toProj4({ VerticalCSTypeGeoKey: code }).conversionParameters.z, code);
  }
  const declare = (name, table) =>
    `export const ${name}: Record<string, number[]> = ${JSON.stringify(table)};\n`;
  writeFileSync(
    PATH,
    `${credit}// By the unit, in metres or as "degree": the first and the last code of each run.\n` +
      declare("HORIZONTAL_UNITS", horizontal) +
      declare("VERTICAL_UNITS", vertical),
  );
}
