// What GeoTIFF's tags say about a map's pixels and its place.
import type { Description } from "./description.js";
import { listAt, type Page, TAGS, textAt } from "./pages.js";

const GEO_TAGS = ["pixelScale", "tiepoints", "transformation", "geoKeys", "geoDoubles"] as const;
type NumberTags = Partial<Record<(typeof GEO_TAGS)[number], number[]>>;

const LINEAR_UNITS: Record<number, string> = { 9001: "m", 9002: "ft", 9003: "US ft" };
const GEOGRAPHIC = 2;

/** The share of a pixel by which a control point may miss the fitted matrix, as in GDAL. */
const FIT_TOLERANCE = 0.25;

/** The matrix that takes each control point's column and row to its x and y, if there is one. */
function fitControlPoints(tiepoints: number[]): number[] | undefined {
  const count = Math.floor(tiepoints.length / 6);
  const [columns, rows, xs, ys] = [0, 1, 3, 4].map((part) => {
    const values = Array.from({ length: count }, (_, point) => tiepoints[6 * point + part]);
    const mean = values.reduce((sum, value) => sum + value, 0) / count;
    return { mean, offsets: values.map((value) => value - mean) };
  });
  const product = (a: typeof xs, b: typeof xs): number =>
    a.offsets.reduce((sum, value, point) => sum + value * b.offsets[point], 0);
  const [cc, cr, rr] = [product(columns, columns), product(columns, rows), product(rows, rows)];
  const determinant = cc * rr - cr * cr;
  if (!(determinant > 1e-9 * cc * rr)) return undefined;
  const fits = [xs, ys].map((world) => {
    const [byColumn, byRow] = [product(world, columns), product(world, rows)];
    const a = (byColumn * rr - byRow * cr) / determinant;
    const b = (byRow * cc - byColumn * cr) / determinant;
    const isMet = world.offsets.every(
      (value, point) =>
        Math.abs(a * columns.offsets[point] + b * rows.offsets[point] - value) <=
        FIT_TOLERANCE * Math.hypot(a, b),
    );
    return isMet ? [a, b, 0, world.mean - a * columns.mean - b * rows.mean] : [];
  });
  return fits.flat().length === 8 ? [...fits.flat(), 0, 0, 0, 0, 0, 0, 0, 1] : undefined;
}

/** A map that is turned has a matrix in place of a scale. */
function mapSteps({ pixelScale, transformation = [] }: NumberTags): {
  steps: number[];
  cosine: number;
} {
  if (pixelScale) return { steps: [NaN, pixelScale[1], pixelScale[0]], cosine: 0 };
  const [a, b, , , c, d] = transformation;
  const [along, across] = [Math.hypot(a, c), Math.hypot(b, d)];
  const cosine = Math.abs(a * b + c * d) / (along * across);
  // As in a sheared volume, the step is the distance between rows, so that areas are true.
  const apart = cosine > 2e-3 ? Math.abs(a * d - b * c) / along : across;
  return { steps: [NaN, apart, along], cosine };
}

export function describeGeo(page: Page): Description | undefined {
  const present = GEO_TAGS.filter((tag) => page.directory.hasTag(TAGS[tag]));
  if (present.length === 0) return undefined;
  const geoText = textAt(page, "geoText");
  const geoTags: NumberTags = Object.fromEntries(present.map((tag) => [tag, listAt(page, tag)]));
  const controlPoints = !geoTags.pixelScale && !geoTags.transformation && geoTags.tiepoints;
  const fitted = controlPoints && fitControlPoints(controlPoints);
  if (fitted) {
    geoTags.transformation = fitted;
    delete geoTags.tiepoints;
  }
  const keys = page.directory.parseGeoKeyDirectory();
  const { steps, cosine } = mapSteps(geoTags);
  return {
    steps,
    unit: LINEAR_UNITS[keys?.ProjLinearUnitsGeoKey],
    placement: { geoTags: { ...geoTags, ...(geoText && { geoText }) } },
    notes: [
      !!controlPoints &&
        !fitted &&
        "the map's control points fit no even grid, so lengths are in pixels: warp the map first",
      cosine > 2e-3 &&
        "the map is sheared: areas are true, but distances and shapes assume right angles",
      keys?.GTModelTypeGeoKey === GEOGRAPHIC &&
        "the spacing is in degrees, which are no lengths: project the map first, or give a spacing",
    ],
  };
}
