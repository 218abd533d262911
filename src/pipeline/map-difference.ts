// The difference of two maps whose pixels are matched by place, and its volumes.
import { dtypeOf, type TypedArray } from "../core/dtype.js";
import { invalid } from "../core/errors.js";
import { toImageData } from "../core/image-data.js";
import { allocateForLoop, forRanges, totalOf } from "../cpu/loops.js";
import { isOneUnit, UNIT_CODES } from "../io/crs/units.js";
import { type FrameAxis, frameOf } from "../io/grid/map-frame.js";
import { GEO_KEYS, geoKeyOf } from "../io/grid/placement.js";
import type { StepRun } from "./step.js";
import { counted, rounded } from "./text.js";
import { derived, geometryOf, type GridValue } from "./values.js";

/** Centres that are this share of a pixel apart are the same. */
const SLACK = 1e-3;
const USER_DEFINED = 32767;

/** The second map's pixel at the first one's pixel 0, and whether it counts up (1) or down (-1) from there. */
function matchAlong(first: FrameAxis, second: FrameAxis): number[] | undefined {
  const [start, next] = [0, first.count].map(
    (pixel) => (first.start + pixel * first.step - second.start) / second.step,
  );
  const [offset, sign] = [Math.round(start), Math.sign(first.step * second.step)];
  const errors = [start - offset, next - offset - sign * first.count];
  return errors.every((error) => Math.abs(error) < SLACK) ? [offset, sign] : undefined;
}

/** Gives the count of the differences, and the sums of their squares, of the negative and of the positive ones. */
function subtractRange(
  first: number,
  end: number,
  before: TypedArray,
  after: TypedArray,
  layout: Float64Array,
  differences: Float32Array | Float64Array,
): number[] {
  const [width, columns, rows, left, across, top, down, noBefore, noAfter] = layout;
  let [count, squares, cut, fill] = [0, 0, 0, 0];
  let [column, row] = [first % width, Math.floor(first / width)];
  for (let pixel = first; pixel < end; pixel++, column++) {
    if (column === width) [column, row] = [0, row + 1];
    const x = left + across * column;
    const y = top + down * row;
    const old = Number(before[pixel]);
    const now = x >= 0 && x < columns && y >= 0 && y < rows ? Number(after[y * columns + x]) : NaN;
    const isKnown = old !== noBefore && now !== noAfter && Number.isFinite(now - old);
    differences[pixel] = isKnown ? now - old : NaN;
    if (!isKnown) continue;
    count++;
    squares += (now - old) ** 2;
    if (now < old) cut += old - now;
    else fill += now - old;
  }
  return [count, squares, cut, fill];
}

function countKnown(first: number, end: number, data: TypedArray, noData: number): number[] {
  let count = 0;
  for (let pixel = first; pixel < end; pixel++)
    count += Number(Number(data[pixel]) !== noData && Number.isFinite(Number(data[pixel])));
  return [count];
}

/** The unit of a map's heights, if its CRS names one. */
function heightUnitOf({ meta }: GridValue): string | undefined {
  const code = geoKeyOf(meta, GEO_KEYS.verticalUnit);
  return (
    Object.keys(UNIT_CODES).find((unit) => UNIT_CODES[unit] === code) ??
    (meta as { verticalUnit?: string }).verticalUnit
  );
}

function checkSameSystem(maps: readonly GridValue[]): void {
  if (maps.some((map) => map.ignoresPlacement)) return;
  const [unit, otherUnit] = maps.map(heightUnitOf);
  if (unit && otherUnit && !isOneUnit(unit, otherUnit)) {
    throw invalid(
      `the heights of ${maps[1].path} are in ${otherUnit}, but those of ${maps[0].path} in ${unit}: reproject one`,
    );
  }
  const [code, other] = maps.map(
    ({ meta }) => geoKeyOf(meta, GEO_KEYS.projectedCrs) ?? USER_DEFINED,
  );
  if (code === other || [code, other].includes(USER_DEFINED)) return;
  throw invalid(
    `${maps[1].path} is in EPSG:${other}, but ${maps[0].path} is in EPSG:${code}: reproject one`,
  );
}

/** The result has the pixels of the first map. */
export async function differenceOf(
  first: GridValue,
  second: GridValue,
  run: StepRun,
): Promise<GridValue> {
  const maps = [first, second];
  checkSameSystem(maps);
  const [own, other] = maps.map((map) => frameOf(geometryOf(map), map.path));
  const [x, y] = own.map((axis, at) => matchAlong(axis, other[at]));
  if (!x || !y) {
    throw invalid(
      `the pixels of ${second.path} do not lie on those of ${first.path}: make both with one cell size, or one with vicinal rasterize --like the other`,
    );
  }
  const datas = [(await run.toHost(first)).data, (await run.toHost(second)).data];
  const noData = maps.map(({ meta: { noData = NaN } }, at) =>
    dtypeOf(datas[at]) === "float32" ? Math.fround(Number(noData)) : Number(noData),
  );
  const data = allocateForLoop(
    dtypeOf(datas[0]) === "float64" ? "float64" : "float32",
    datas[0].length,
  );
  const layout = Float64Array.of(
    own[0].count,
    other[0].count,
    other[1].count,
    ...x,
    ...y,
    ...noData,
  );
  const sums = forRanges(data.length, subtractRange, datas[0], datas[1], layout, data);
  const [pixels, squares, lowered, raised] = [0, 1, 2, 3].map((place) => totalOf(sums, place));
  if (pixels === 0)
    throw invalid(
      `${first.path} and ${second.path} have no pixel in common: check that they show one place, in one coordinate system`,
    );
  const known = datas.map((values, at) =>
    totalOf(forRanges(values.length, countKnown, values, noData[at])),
  );
  const area = Math.abs(own[0].step * own[1].step);
  const [mean, rms] = [(raised - lowered) / pixels, Math.sqrt(squares / pixels)];
  const [cut, fill, uncovered] = [lowered, raised, known[0] + known[1] - 2 * pixels].map(
    (sum) => sum * area,
  );
  run.report({
    facts: { other: second.path, pixels, mean, rms, cut, fill, uncovered },
    summary:
      `cut ${rounded(cut)} and fill ${rounded(fill)} over ${counted(pixels, "pixel")}, with a mean of ` +
      `${rounded(mean)} and an RMS of ${rounded(rms)}; an area of ${rounded(uncovered)} is in one map only`,
  });
  const [side, height] = [first.meta.unit ?? "m", heightUnitOf(first)];
  if (height && !isOneUnit(side, height)) run.hint(`the volumes are in ${side}² × ${height}`);
  const { shape, spacing } = first.pixels;
  const isNorthLast = own[1].step > 0 && first.meta.format === "raster";
  const view = isNorthLast ? { stride: [-shape[1], 1], offset: data.length - shape[1] } : {};
  const meta = { ...first.meta, noData: NaN };
  return derived(
    first,
    { data, shape, spacing },
    {
      meta,
      stored: { ...first.stored, meta },
      draw: () => toImageData({ data, shape, ...view }, { colors: "diverging" }),
    },
  );
}
