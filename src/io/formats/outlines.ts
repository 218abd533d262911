// Outlines as GeoJSON and as SVG.
import { dtypeOf, isFloat } from "../../core/dtype.js";
import { invalid, show } from "../../core/errors.js";
import type { Outlines } from "../../core/outlines.js";
import { utf8 } from "../binary/bytes.js";
import { unsupported } from "../faults.js";
import { placementOf } from "../grid/placement.js";
import { geometryOf, type LabelRange, labelRanges } from "../printing/outlines.js";
import { printParts } from "../printing/parts.js";
import type { TemplateItem, TextPart } from "../printing/template.js";
import type { GridMeta, WriteOutlinesOptions } from "../types.js";
import { crsMemberOf } from "./geojson-crs.js";
import { propertiesOf } from "./geojson-properties.js";

/** A float label has all the digits of a float64, and stands between `quote`s unless it is finite. */
function labelsOf({ label }: Outlines, range: LabelRange, quote: string): TemplateItem {
  const labels = label.slice(...range);
  if (!isFloat(dtypeOf(labels))) return labels;
  return Array.from(labels as Float64Array, (value) =>
    Number.isFinite(value) ? value || 0 : `${quote}${value}${quote}`,
  );
}

function printLabels(
  outlines: Outlines,
  threads: number | undefined,
  templateOf: (range: LabelRange) => TemplateItem[],
): AsyncGenerator<Uint8Array> {
  function* parts(): Generator<TextPart> {
    for (const range of labelRanges(outlines))
      yield { template: templateOf(range), rows: range[1] - range[0], values: 0 };
  }
  return printParts(parts(), threads, outlines.xy.length);
}

async function* geoJsonOf(
  outlines: Outlines,
  meta: Partial<GridMeta>,
  properties: (range: LabelRange) => TemplateItem[],
  threads?: number,
): AsyncGenerator<Uint8Array> {
  const { polygonOffsets } = outlines;
  const placement = placementOf(meta);
  yield utf8(`{"type":"FeatureCollection",${crsMemberOf(meta)}"features":[`);
  const features = printLabels(outlines, threads, (range) => [
    ',\n{"type":"Feature","properties":{"label":',
    labelsOf(outlines, range, '"'),
    ...properties(range),
    '},"geometry":{"type":"',
    Array.from(polygonOffsets.subarray(...range), (offset, row) =>
      polygonOffsets[range[0] + row + 1] - offset === 1 ? "Polygon" : "MultiPolygon",
    ),
    '","coordinates":',
    geometryOf(outlines, range, placement),
    "}}",
  ]);
  // No comma goes before the first feature.
  let skipped = 1;
  for await (const part of features) {
    yield part.subarray(skipped);
    skipped = 0;
  }
  yield utf8("\n]}\n");
}

const GOLDEN_ANGLE = 137.508;

/** In pixels, with the image's corner at 0, so that it lies on top of the image. */
async function* svgOf(
  outlines: Outlines,
  [height, width]: readonly number[],
  threads?: number,
): AsyncGenerator<Uint8Array> {
  yield utf8(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" ` +
      `viewBox="0 0 ${width} ${height}" fill-opacity="0.3" stroke-width="0.5">\n`,
  );
  yield* printLabels(outlines, threads, (range) => {
    const hues = new Uint16Array(range[1] - range[0]).map((_, row) =>
      Math.round(((range[0] + row) * GOLDEN_ANGLE) % 360),
    );
    const colour = ["hsl(", hues, ",75%,45%)"];
    return [
      ...['<path id="label-', labelsOf(outlines, range, "")],
      ...['" fill="', ...colour, '" stroke="', ...colour],
      ...['" d="', geometryOf(outlines, range), '"/>\n'],
    ];
  });
  yield utf8("</svg>\n");
}

/** `format` is a format's name, or a path that ends in it. */
export function writeOutlines(
  outlines: Outlines,
  { format, like, properties }: WriteOutlinesOptions,
  threads?: number,
): AsyncIterable<Uint8Array> {
  if (!dtypeOf(outlines?.pointOffsets)) {
    throw invalid(`outlines must be a result of outlines, but is ${show(outlines)}`);
  }
  if (/(^|\.)(geo)?json$/i.test(String(format)))
    return geoJsonOf(
      outlines,
      like?.meta ?? outlines.meta ?? {},
      propertiesOf(outlines, properties),
      threads,
    );
  if (!/(^|\.)svg$/i.test(String(format))) {
    throw unsupported(`outlines cannot be written as ${format}: use .geojson or .svg`);
  }
  if (like?.shape?.length !== 2)
    throw invalid("an SVG needs the image's size: pass the image as like");
  return svgOf(outlines, like.shape, threads);
}
