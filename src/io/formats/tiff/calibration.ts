// The functions by which ImageJ and GDAL turn a TIFF's stored values into those that they stand for.
import { unsupported } from "../../faults.js";
import type { ReadGridOptions } from "../../types.js";
import type { Description } from "./description.js";
import { type Page, textAt } from "./pages.js";

type Calibrated = Pick<Description, "calibration" | "curve">;
type Curve = (x: number, coefficients: number[]) => number;

const [STRAIGHT_LINE, NO_FUNCTION] = ["0", "20"];

const polynomial: Curve = (x, terms) => terms.reduceRight((sum, term) => sum * x + term, 0);

/** ImageJ's functions by their numbers, each with the count of its coefficients. */
const CURVES: Record<string, [count: number, curve: Curve]> = {
  1: [3, polynomial],
  2: [4, polynomial],
  3: [5, polynomial],
  4: [2, (x, [a, b]) => a * Math.exp(b * x)],
  5: [2, (x, [a, b]) => a * x ** b],
  6: [2, (x, [a, b]) => a * Math.log(b * x)],
  7: [4, (x, [a, b, c, d]) => d + (a - d) / (1 + (x / c) ** b)],
};

function line(scale: number, intercept: number): Calibrated {
  return scale === 1 && intercept === 0 ? {} : { calibration: { scale, intercept } };
}

/** `values` are the entries of ImageJ's description. A line is also how it stores signed 16-bit values. */
export function imageJCalibration(
  values: Map<string, string>,
  { raw }: ReadGridOptions,
): Calibrated {
  const kind = values.get("cf") ?? NO_FUNCTION;
  if (kind === NO_FUNCTION) return {};
  const [count = 2, curve] = Object.hasOwn(CURVES, kind) ? CURVES[kind] : [];
  const coefficients = Array.from({ length: count }, (_, at) => Number(values.get(`c${at}`)));
  if (coefficients.every(Number.isFinite)) {
    if (kind === STRAIGHT_LINE) return line(coefficients[1], coefficients[0]);
    if (curve) return { curve: (stored) => curve(stored, coefficients) };
  }
  if (raw) return {};
  throw unsupported(
    (name) =>
      `ImageJ's calibration function ${Number(kind)} is not applied: ask for the stored values ` +
      `(${name("raw")}), or convert the image to 32 bits in ImageJ`,
  );
}

/** GDAL gives each band a scale and an offset. */
export function bandCalibration(page: Page, { channel = 0 }: ReadGridOptions): Calibrated {
  const items = [...textAt(page, "gdalMetadata").matchAll(/<Item ([^<>]{0,999})>([^<]*)/g)];
  const valueOf = (role: string): number =>
    Number(
      items.find(([, attributes]) =>
        [`role="${role}"`, `sample="${channel === "gray" ? 0 : channel}"`].every((part) =>
          attributes.includes(part),
        ),
      )?.[2],
    );
  return line(valueOf("scale") || 1, valueOf("offset") || 0);
}
