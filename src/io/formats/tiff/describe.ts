// What a file's first page says about all of them: their axes, their geometry and their values.
import { invalid } from "../../../core/errors.js";
import { type Axis, type AxisKind, countOf } from "../../grid/axes.js";
import { textOf } from "../../binary/bytes.js";
import { checkCount, unsupported } from "../../faults.js";
import { unitNamed, unitRatio } from "../../grid/geometry.js";
import { resolutionNote } from "../../notes.js";
import { type ByteSource, readRange } from "../../binary/source.js";
import type { ReadGridOptions } from "../../types.js";
import { bandCalibration, imageJCalibration } from "./calibration.js";
import type { Description } from "./description.js";
import { describeGeo } from "./geo.js";
import { describeMicroscope } from "./microscopes.js";
import { companionOf, describeOme, isOme } from "./ome.js";
import {
  listAt,
  numberAt,
  type Page,
  readDescriptions,
  readPages,
  type Tag,
  TAGS,
} from "./pages.js";

const [INCHES, CENTIMETRES] = [2, 3];

/** The dots an inch that programs give a picture that was never measured. */
const PRINT_RESOLUTIONS = [
  72, 75, 96, 100, 120, 144, 150, 180, 200, 240, 300, 350, 360, 400, 600, 1200,
];

function isForPrint(inchesAPixel: number): boolean {
  return PRINT_RESOLUTIONS.some((dots) => Math.abs(dots * inchesAPixel - 1) < 0.015);
}

/** ImageJ cuts a resolution off after six decimals, which turns a step of 0.325 into 0.32500001. */
function stepAt(page: Page, tag: Tag): number {
  const [pixels, length] = listAt(page, tag);
  const short = Number((length / pixels).toPrecision(5));
  return length === 1e6 && Math.floor(length / short) === pixels ? short : length / pixels;
}

/** Instruments give their pixels in centimetres. A resolution in inches is nearly always for print. */
function describeResolution(page: Page): Description {
  const [y, x] = [stepAt(page, "yResolution"), stepAt(page, "xResolution")];
  const unit = numberAt(page, "resolutionUnit", INCHES);
  if (unit === INCHES) return { notes: [resolutionNote(1 / x)] };
  const isMeasured = unit === CENTIMETRES && x > 0 && x !== 1 && !isForPrint(x / 2.54);
  return isMeasured ? { steps: [NaN, y, x], unit: "cm" } : {};
}

function describeImageJ(page: Page, text: string, options: ReadGridOptions): Description {
  const entries = text.split("\n").map((line) => line.trim().split("=", 2) as [string, string]);
  const values = new Map(entries);
  const sizeOf = (key: string): number => checkCount(key, values.get(key) ?? 1);
  const axes: Axis[] = [
    { kind: "t", size: sizeOf("frames") },
    { kind: "z", size: sizeOf("slices") },
    { kind: "c", size: sizeOf("channels") },
  ];
  if (countOf(axes) === 1) axes[1].size = sizeOf("images");
  if (page.samples > 1 && countOf(axes) === sizeOf("images") * page.samples) axes[2].size = 1;

  const unitAt = (key: string): string | undefined =>
    unitNamed(
      (values.get(key) ?? values.get("unit"))?.replace(/\\u([\da-f]{4})/gi, (_, code) =>
        String.fromCharCode(parseInt(code, 16)),
      ),
    );
  const unit = unitAt("unit");
  // Micro-Manager counts its pixels in centimetres, and names micrometres for ImageJ to show.
  const isInCentimetres = numberAt(page, "resolutionUnit", INCHES) === CENTIMETRES;
  const inUnit = (tag: Tag, own: string | undefined): number =>
    isInCentimetres && unit === "µm"
      ? Number((stepAt(page, tag) * 1e4).toPrecision(12))
      : stepAt(page, tag) * unitRatio(own, unit);
  const steps = [
    Number(values.get("spacing") ?? 1) * unitRatio(unitAt("zunit"), unit),
    inUnit("yResolution", unitAt("yunit")),
    inUnit("xResolution", unit),
  ];
  const isCalibrated =
    unit || values.has("spacing") || steps.some((step) => step > 0 && step !== 1);
  const isPlain = !values.has("unit") && !values.has("spacing") && isInCentimetres;
  const origin = [..."xyz"].map((axis) => Number(values.get(`${axis}origin`)) || 0);
  const printNote =
    unit === "inch" &&
    isForPrint(steps[2]) &&
    `lengths are in inches, as in ImageJ, but ${Math.round(1 / steps[2])} dots an inch look like ` +
      "a print resolution: for lengths in pixels, give a spacing of 1";
  return {
    axes,
    mayBeHeadless: true,
    ignoresPalette: true,
    ...imageJCalibration(values, options),
    ...(isPlain ? describeResolution(page) : isCalibrated && { steps, unit }),
    ...(origin.some(Boolean) && { placement: { origin } }),
    notes: [printNote],
  };
}

/** tifffile keeps the array's shape, and its axes if it was told them. */
function describeShaped(page: Page, text: string): Description {
  const sizes = /"shape": *\[(\d[^[\]]*)\]/.exec(text)![1].split(",").map(Number);
  const letters = /"axes": *"(\w+)"/.exec(text)?.[1].toLowerCase() ?? "";
  const pixels = page.width * page.height * page.samples;
  const leading: number[] = [];
  for (let rest = sizes.reduce((a, b) => a * b); rest > pixels; rest /= leading.at(-1)!) {
    leading.push(checkCount("a size", sizes[leading.length]));
  }
  const several = leading.filter((size) => size > 1).length;
  const unnamed: AxisKind[] = several > 2 ? ["t", "c", "z"] : several > 1 ? ["t", "z"] : ["z"];
  const isOpen = several > 1 && letters === "";
  const axes = leading.flatMap((size, i): Axis[] => {
    if (size === 1) return [];
    const letter = letters[i] === "s" ? "c" : letters[i];
    return [
      { kind: /^[tcz]$/.test(letter) ? (letter as AxisKind) : (unnamed.shift() ?? "t"), size },
    ];
  });
  const notes = [
    `the ${sizes.join(" × ")} array does not name its axes, which were taken as ` +
      `${axes.map(({ kind }) => kind).join("")}yx: name the axes if they are others`,
  ];
  return { axes, mayBeHeadless: true, ...(isOpen && { notes }) };
}

/** A member of a set may leave the XML to a companion, which is XML itself or another TIFF. */
function readCompanion(source: ByteSource, name: string): Promise<string | undefined> {
  const read = async (companion: ByteSource): Promise<string | undefined> =>
    /\.(ome|xml)$/i.test(name)
      ? textOf(await readRange(companion))
      : (await readDescriptions(companion, (await readPages(companion))[0])).find(isOme);
  // Without its companion the file still holds its own pages, and a note says so.
  return (async () => source.withSibling?.(name, read))().catch(() => undefined);
}

export async function describeFile(
  source: ByteSource,
  first: Page,
  options: ReadGridOptions,
): Promise<Description> {
  if (first.directory.hasTag(TAGS.zeissInfo)) {
    throw unsupported("Zeiss LSM keeps its axes in a form of its own: export it as OME-TIFF");
  }
  const texts = await readDescriptions(source, first);
  const text =
    texts.find(isOme) ?? texts.find((other) => other.startsWith("ImageJ=")) ?? texts[0] ?? "";
  const companion = isOme(text) ? undefined : companionOf(texts[0] ?? "");
  const xml = companion ? await readCompanion(source, companion) : text;
  const imageJText = texts.find((other) => other.startsWith("ImageJ="));
  const imageJ = imageJText === undefined ? undefined : describeImageJ(first, imageJText, options);
  if (xml && isOme(xml)) {
    const own = { text: companion ? texts[0] : text, name: source.name, samples: first.samples };
    const ome = describeOme(xml, own, options);
    const isMeasured = ome.steps!.some((step) => step > 0);
    return isMeasured || !imageJ ? ome : { ...ome, steps: imageJ.steps, unit: imageJ.unit };
  }
  const isShaped = /^{.*"shape": *\[\d[^[\]]*\]/.test(text);
  const layout = imageJ ?? (isShaped ? describeShaped(first, text) : {});
  const geometry =
    describeGeo(first) ?? (imageJ ? {} : (describeMicroscope(first) ?? describeResolution(first)));
  const lacking =
    companion !== undefined &&
    `its axes and spacing are in ${companion}, which could not be read: keep the set together`;
  if (lacking && !options.axes && first.directory.nextIFDByteOffset !== 0) {
    throw invalid((name) => `${lacking}, or say what its pages are (${name("axes")})`);
  }
  const notes = [...(layout.notes ?? []), ...(geometry.notes ?? []), lacking];
  return { ...bandCalibration(first, options), ...layout, ...geometry, notes };
}
