// Lines as SWC, GeoJSON and legacy VTK, in world coordinates.
import { dtypeOf } from "../../../core/dtype.js";
import { invalid, show } from "../../../core/errors.js";
import { distanceBetween, type Lines, offsetsOf, stepsIn } from "../../../core/lines.js";
import { utf8 } from "../../binary/bytes.js";
import { unsupported } from "../../faults.js";
import { type LinesGrid, worldPoints, worldRows } from "../../grid/world-points.js";
import { rasAffineOf } from "../../grid/world.js";
import { crsMemberOf } from "../geojson-crs.js";
import { forestOf } from "./forest.js";

/** Lines with what every format needs. */
interface Drawing {
  readonly lines: Lines & Partial<Record<(typeof PROPERTIES)[number], ArrayLike<number | bigint>>>;
  readonly like: LinesGrid;
  readonly offsets: Uint32Array;
  readonly points: Float64Array;
}

/** The columns of `branches` that are a feature's properties. */
const PROPERTIES = ["label", "component", "type"] as const;
const CHARACTERS_PER_PART = 2 ** 20;

function textOf({ points }: Drawing, point: number, separator: string, axes = 3): string {
  const at = 3 * point;
  return `${points[at]}${separator}${points[at + 1]}${axes === 3 ? separator + points[at + 2] : ""}`;
}

/** No format holds an infinite radius, which a grid without background has. */
function radiusAt({ lines: { radii } }: Drawing, point: number): number {
  return radii && Number.isFinite(radii[point]) ? Number(radii[point].toPrecision(7)) : 0;
}

function pointsOf({ offsets }: Drawing, path: number): number[] {
  return Array.from({ length: offsets[path + 1] - offsets[path] }, (_, at) => offsets[path] + at);
}

/** Slicer and others read the space from a comment. A file's unit stays on one line. */
function captionOf({ like: { meta = {}, spacing } }: Drawing): string {
  const isRas = meta.affine && rasAffineOf({ spacing, meta }) === meta.affine;
  const unit = spacing ? (meta.unit ?? "").replace(/\s+/g, " ").slice(0, 40) : "pixels";
  return `Lines by vicinal${unit && `, in ${unit}`}.${isRas ? " SPACE=RAS" : ""}`;
}

function* swcOf(drawing: Drawing): Generator<string> {
  const { lines, offsets, like } = drawing;
  const { points, parents, cuts } = forestOf(lines.positions, offsets, like.shape.length);
  yield `# ${captionOf(drawing)}\n`;
  for (const [a, b] of cuts)
    yield `# A loop is cut between nodes ${a + 1} and ${b + 1}, at ${textOf(drawing, points[a], " ")}\n`;
  yield "# id type x y z radius parent\n";
  for (const [node, point] of points.entries())
    yield `${node + 1} 0 ${textOf(drawing, point, " ")} ${radiusAt(drawing, point)} ${parents[node] + 1 || -1}\n`;
}

function* geoJsonOf(drawing: Drawing): Generator<string> {
  const { lines, offsets, like } = drawing;
  const axes = worldRows(like)[2].some(Boolean) ? 3 : 2;
  const steps = stepsIn(like);
  yield `{"type":"FeatureCollection",${crsMemberOf(like.meta ?? {})}"features":[`;
  for (let path = 0; path + 1 < offsets.length; path++) {
    const own = pointsOf(drawing, path);
    const properties = {
      branch: path + 1,
      ...Object.fromEntries(PROPERTIES.map((name) => [name, lines[name]?.[path]])),
      length: own
        .slice(1)
        .reduce((sum, point) => sum + distanceBetween(lines.positions, steps, point - 1, point), 0),
      radii: lines.radii && own.map((point) => radiusAt(drawing, point)),
    };
    const coordinates = own.map((point) => `[${textOf(drawing, point, ",", axes)}]`).join();
    const geometry =
      own.length === 1
        ? `"Point","coordinates":${coordinates}`
        : `"LineString","coordinates":[${coordinates}]`;
    const members = JSON.stringify(properties, (_, value: unknown) =>
      typeof value === "bigint" ? String(value) : value,
    );
    yield `${path > 0 ? "," : ""}\n{"type":"Feature","properties":${members},"geometry":{"type":${geometry}}}`;
  }
  yield "\n]}\n";
}

function* vtkOf(drawing: Drawing): Generator<string> {
  const [count, paths] = [drawing.points.length / 3, drawing.offsets.length - 1];
  yield `# vtk DataFile Version 3.0\n${captionOf(drawing)}\nASCII\nDATASET POLYDATA\nPOINTS ${count} double\n`;
  for (let point = 0; point < count; point++) yield `${textOf(drawing, point, " ")}\n`;
  if (paths === 0) return;
  yield `LINES ${paths} ${paths + count}\n`;
  for (let path = 0; path < paths; path++) {
    const own = pointsOf(drawing, path);
    yield `${own.length} ${own.join(" ")}\n`;
  }
  if (!drawing.lines.radii) return;
  yield `POINT_DATA ${count}\nSCALARS radius float 1\nLOOKUP_TABLE default\n`;
  for (let point = 0; point < count; point++) yield `${radiusAt(drawing, point)}\n`;
}

function* inParts(texts: Iterable<string>): Generator<Uint8Array> {
  let part = "";
  for (const text of texts) {
    if ((part += text).length < CHARACTERS_PER_PART) continue;
    yield utf8(part);
    part = "";
  }
  yield utf8(part);
}

function checkLines(lines: Lines, like: LinesGrid | undefined): Drawing {
  if (dtypeOf(lines?.positions) !== "float64")
    throw invalid(`lines must be a result of branches or centerline, but is ${show(lines)}`);
  if (!like?.shape)
    throw invalid("lines need their grid, which gives them a place: pass it as like");
  const axes = like.shape.length;
  const offsets = offsetsOf(lines, axes);
  const count = offsets.at(-1)!;
  const rises = offsets.every((offset, at) => (at === 0 ? offset === 0 : offset > offsets[at - 1]));
  if (!rises || count * axes !== lines.positions.length || (lines.radii?.length ?? count) !== count)
    throw invalid(
      `these are no lines through a grid of shape ${show(like.shape)}: pass their own grid as like`,
    );
  return { lines, like, offsets, points: worldPoints(lines.positions, like) };
}

/** `format` is a format's name, or a path that ends in it. */
export function writeLines(
  lines: Lines,
  format: unknown,
  like: LinesGrid | undefined,
): Iterable<Uint8Array> {
  const name = /(?:^|\.)(swc|vtk|(?:geo)?json)$/i.exec(String(format))?.[1].toLowerCase();
  if (!name) throw unsupported(`lines cannot be written as ${format}: use .swc, .geojson or .vtk`);
  return inParts(
    (name === "swc" ? swcOf : name === "vtk" ? vtkOf : geoJsonOf)(checkLines(lines, like)),
  );
}
