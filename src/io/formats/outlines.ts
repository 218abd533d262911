// Outlines as GeoJSON and as SVG.
import { dtypeOf, isFloat } from "../../core/dtype.js";
import { invalid, show } from "../../core/errors.js";
import type { Outlines } from "../../core/outlines.js";
import { utf8 } from "../binary/bytes.js";
import { unsupported } from "../faults.js";
import { placementOf } from "../grid/placement.js";
import {
  type LabelRange,
  labelRanges,
  storeCoordinates,
  storePaths,
} from "../printing/outlines.js";
import { type Printer, withPrinter } from "../printing/printer.js";
import { printRows, type StoredColumn, storeList, storeNumbers } from "../printing/rows.js";
import type { GridMeta, WriteOutlinesOptions } from "../types.js";
import { crsMemberOf } from "./geojson-crs.js";

/** A float label has all the digits of a float64, and stands between `quote`s unless it is finite. */
function storeLabels(
  printer: Printer,
  { label }: Outlines,
  range: LabelRange,
  quote: string,
): StoredColumn {
  const labels = label.subarray(...range);
  if (!isFloat(dtypeOf(labels))) return storeNumbers(printer, labels);
  const values = Array.from(labels as Float64Array, (value) =>
    Number.isFinite(value) ? value || 0 : String(value),
  );
  return storeList<string>(printer, values, (text) => quote + text + quote);
}

function* geoJsonOf(outlines: Outlines, meta: Partial<GridMeta>): Generator<Uint8Array> {
  const { polygonOffsets } = outlines;
  const placement = placementOf(meta);
  yield utf8(`{"type":"FeatureCollection",${crsMemberOf(meta)}"features":[`);
  for (const range of labelRanges(outlines)) {
    const [first, end] = range;
    const types = Array.from(polygonOffsets.subarray(first, end), (offset, row) =>
      polygonOffsets[first + row + 1] - offset === 1 ? "Polygon" : "MultiPolygon",
    );
    const features = withPrinter((printer) => {
      const template = [
        ',\n{"type":"Feature","properties":{"label":',
        storeLabels(printer, outlines, range, '"'),
        '},"geometry":{"type":"',
        storeList(printer, types, String),
        '","coordinates":',
        storeCoordinates(printer, outlines, range, placement),
        "}}",
      ];
      return printRows(printer, template, end - first);
    });
    // No comma goes before the first feature.
    yield first === 0 ? features.subarray(1) : features;
  }
  yield utf8("\n]}\n");
}

const GOLDEN_ANGLE = 137.508;

/** In cells, with the image's corner at 0, so that it lies on top of the image. */
function* svgOf(outlines: Outlines, [height, width]: readonly number[]): Generator<Uint8Array> {
  yield utf8(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" ` +
      `viewBox="0 0 ${width} ${height}" fill-opacity="0.3" stroke-width="0.5">\n`,
  );
  for (const range of labelRanges(outlines)) {
    const [first, end] = range;
    const hues = new Uint16Array(end - first).map((_, row) =>
      Math.round(((first + row) * GOLDEN_ANGLE) % 360),
    );
    yield withPrinter((printer) => {
      const colour = ["hsl(", storeNumbers(printer, hues), ",75%,45%)"];
      const template = [
        ...['<path id="label-', storeLabels(printer, outlines, range, "")],
        ...['" fill="', ...colour, '" stroke="', ...colour],
        ...['" d="', storePaths(printer, outlines, range), '"/>\n'],
      ];
      return printRows(printer, template, end - first);
    });
  }
  yield utf8("</svg>\n");
}

/** `format` is a format's name, or a path that ends in it. */
export function writeOutlines(
  outlines: Outlines,
  format: unknown,
  like: WriteOutlinesOptions["like"],
): Iterable<Uint8Array> {
  if (!dtypeOf(outlines?.pointOffsets)) {
    throw invalid(`outlines must be a result of outlines, but is ${show(outlines)}`);
  }
  if (/(^|\.)(geo)?json$/i.test(String(format))) return geoJsonOf(outlines, like?.meta ?? {});
  if (!/(^|\.)svg$/i.test(String(format))) {
    throw unsupported(`outlines cannot be written as ${format}: use .geojson or .svg`);
  }
  if (like?.shape?.length !== 2)
    throw invalid("an SVG needs the image's size: pass the image as like");
  return svgOf(outlines, like.shape);
}
