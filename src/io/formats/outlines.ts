// Outlines as GeoJSON and as SVG.
import { dtypeOf } from "../../core/dtype.js";
import { invalid, show } from "../../core/errors.js";
import type { Outlines } from "../../core/outlines.js";
import { utf8 } from "../binary/bytes.js";
import { unsupported } from "../faults.js";
import { placementOf } from "../grid/placement.js";
import type { GridMeta, WriteOutlinesOptions } from "../types.js";
import { crsMemberOf } from "./geojson-crs.js";

/** Text is handed on in parts of about this many characters. */
const PART_LENGTH = 2 ** 20;

function itemsOf(offsets: Uint32Array, at: number): number[] {
  return Array.from({ length: offsets[at + 1] - offsets[at] }, (_, item) => offsets[at] + item);
}

function* geoJsonOf(outlines: Outlines, meta: Partial<GridMeta>): Generator<string> {
  const { count, label, polygonOffsets, ringOffsets, pointOffsets, xy } = outlines;
  const rows = placementOf(meta);
  const isMirrored = rows[0][0] * rows[1][1] < rows[0][1] * rows[1][0];
  const positionOf = (point: number): number[] =>
    rows.map(([x, y, at]) => x * xy[2 * point] + y * xy[2 * point + 1] + at);
  const ringOf = (ring: number): number[][] => {
    const positions = itemsOf(pointOffsets, ring).map(positionOf);
    return isMirrored ? positions.reverse() : positions;
  };
  yield `{"type":"FeatureCollection",${crsMemberOf(meta)}"features":[`;
  for (let row = 0; row < count; row++) {
    const polygons = itemsOf(polygonOffsets, row).map((at) => itemsOf(ringOffsets, at).map(ringOf));
    const geometry =
      polygons.length === 1
        ? { type: "Polygon", coordinates: polygons[0] }
        : { type: "MultiPolygon", coordinates: polygons };
    const value = Math.abs(Number(label[row])) < Infinity ? label[row] : `"${label[row]}"`;
    yield `${row > 0 ? "," : ""}\n{"type":"Feature","properties":{"label":${value}},`;
    yield `"geometry":${JSON.stringify(geometry)}}`;
  }
  yield "\n]}\n";
}

const GOLDEN_ANGLE = 137.508;

/** In cells, with the image's corner at 0, so that it lies on top of the image. */
function* svgOf(outlines: Outlines, [height, width]: readonly number[]): Generator<string> {
  const { count, label, polygonOffsets, ringOffsets, pointOffsets, xy } = outlines;
  const pathOf = (ring: number): string => {
    const points = itemsOf(pointOffsets, ring).slice(0, -1);
    return `M${points.map((at) => `${xy[2 * at] + 0.5} ${xy[2 * at + 1] + 0.5}`).join(" ")}Z`;
  };
  yield `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" `;
  yield `viewBox="0 0 ${width} ${height}" fill-opacity="0.3" stroke-width="0.5">\n`;
  for (let row = 0; row < count; row++) {
    const rings = itemsOf(polygonOffsets, row).flatMap((polygon) => itemsOf(ringOffsets, polygon));
    const colour = `hsl(${Math.round((row * GOLDEN_ANGLE) % 360)},75%,45%)`;
    yield `<path id="label-${label[row]}" fill="${colour}" stroke="${colour}" `;
    yield `d="${rings.map(pathOf).join("")}"/>\n`;
  }
  yield "</svg>\n";
}

function* inParts(texts: Iterable<string>): Generator<Uint8Array> {
  let part = "";
  for (const text of texts) {
    part += text;
    if (part.length < PART_LENGTH) continue;
    yield utf8(part);
    part = "";
  }
  yield utf8(part);
}

/** `format` is a format's name, or a path that ends in it. */
export function writeOutlines(
  outlines: Outlines,
  format: unknown,
  like: WriteOutlinesOptions["like"],
): Iterable<Uint8Array> {
  if (!dtypeOf(outlines?.pointOffsets as unknown)) {
    throw invalid(`outlines must be a result of outlines, but is ${show(outlines)}`);
  }
  if (/(^|\.)(geo)?json$/i.test(String(format)))
    return inParts(geoJsonOf(outlines, like?.meta ?? {}));
  if (!/(^|\.)svg$/i.test(String(format))) {
    throw unsupported(`outlines cannot be written as ${format}: use .geojson or .svg`);
  }
  if (like?.shape?.length !== 2)
    throw invalid("an SVG needs the image's size: pass the image as like");
  return inParts(svgOf(outlines, like.shape));
}
