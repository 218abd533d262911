// OME-XML: the images of a file or of a set of files, and where each of their planes lies.
import { VicinalError } from "../../../core/errors.js";
import { type Axis, type AxisKind, checkSeries, countOf } from "../../grid/axes.js";
import { checkCount, corrupt } from "../../faults.js";
import { unitNamed, unitRatio } from "../../grid/geometry.js";
import { baseName } from "../../binary/source.js";
import type { ReadGridOptions } from "../../types.js";
import type { Description, PlaneAddress } from "./description.js";

/** An opening tag, with the text that follows it. */
interface XmlTag {
  name: string;
  attributes: string;
  text: string;
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

function attributeOf(tag: XmlTag | undefined, name: string): string | undefined {
  return new RegExp(`\\s${name}\\s*=\\s*(["'])(.*?)\\1`)
    .exec(tag?.attributes ?? "")?.[2]
    .replace(/&(#?)(\w+);/g, (entity, isCode, code) =>
      isCode ? String.fromCharCode(Number(`0${code}`)) : (ENTITIES[code] ?? entity),
    );
}

function tagsOf(xml: string): XmlTag[] {
  const wanted =
    /<(?:\w+:)?(OME|BinaryOnly|Pixels|Channel|TiffData|UUID|ModuloAlong[ZCT])(?=[\s/>])([^<>]*)>([^<]*)/g;
  return Array.from(xml.matchAll(wanted), ([, name, attributes, text]) => ({
    name,
    attributes,
    text,
  }));
}

export function isOme(text: string): boolean {
  return /<(\w+:)?Pixels\s/.test(text);
}

/** The file that holds the XML, for a member of a set that only points to it. */
export function companionOf(text: string): string | undefined {
  return attributeOf(
    tagsOf(text).find(({ name }) => name === "BinaryOnly"),
    "MetadataFile",
  );
}

/** A `TiffData` element, and the `UUID` in it that names its file. */
interface PlaneRun {
  tag: XmlTag;
  file?: string;
  uuid?: string;
}

interface OmeImage {
  pixels: XmlTag;
  runs: PlaneRun[];
  channelNames: string[];
}

function imagesOf(tags: XmlTag[]): OmeImage[] {
  const images: OmeImage[] = [];
  for (const tag of tags) {
    const runs = images.at(-1)?.runs;
    if (tag.name === "Pixels") images.push({ pixels: tag, runs: [], channelNames: [] });
    else if (tag.name === "Channel")
      images.at(-1)?.channelNames.push(attributeOf(tag, "Name") ?? "");
    else if (tag.name === "TiffData") runs?.push({ tag });
    else if (tag.name === "UUID" && runs?.length) {
      Object.assign(runs.at(-1)!, { file: attributeOf(tag, "FileName"), uuid: tag.text.trim() });
    }
  }
  return images;
}

/** The file that was opened is known by its UUID, else by its name, else as the only one there is. */
function forgetOwnName(images: OmeImage[], uuid: string | undefined, path = ""): void {
  const runs = images.flatMap((image) => image.runs);
  const names = new Set(runs.map(({ file }) => file));
  const isNamed = names.has(baseName(path));
  // Some writers give every file of a set one UUID.
  const own = isNamed ? baseName(path) : runs.find((run) => uuid && run.uuid === uuid)?.file;
  for (const run of runs) if (run.file === own || names.size === 1) run.file = undefined;
}

function axesOf({ pixels }: OmeImage, samples: number): Axis[] {
  const order = attributeOf(pixels, "DimensionOrder") ?? "XYZCT";
  if ([...order].sort().join("") !== "CTXYZ")
    throw corrupt("its OME-XML has no valid order of axes");
  return [...order.slice(2)].reverse().map((letter): Axis => {
    const size = checkCount(`Size${letter}`, attributeOf(pixels, `Size${letter}`) ?? 1);
    const planes = letter === "C" ? Math.ceil(size / samples) : size;
    return { kind: letter.toLowerCase() as AxisKind, size: planes };
  });
}

function planeFinder({ runs }: OmeImage, axes: Axis[]): Description["planeAt"] {
  const spans = runs.map(({ tag, file }) => {
    const numberOf = (name: string, fallback: number): number =>
      checkCount(name, attributeOf(tag, name) ?? fallback);
    const first = axes.reduce(
      (plane, { kind, size }) => plane * size + numberOf(`First${kind.toUpperCase()}`, 0),
      0,
    );
    const older = numberOf("NumPlanes", attributeOf(tag, "IFD") ? 1 : countOf(axes));
    return { file, first, index: numberOf("IFD", 0), count: numberOf("PlaneCount", older) };
  });
  const starts = new Map(spans.map((span) => [span.first, span]));
  const longer = spans.filter(({ count }) => count > 1);
  return (plane): PlaneAddress | undefined => {
    const span =
      starts.get(plane) ??
      longer.findLast(({ first, count }) => first < plane && plane < first + count);
    return span && { file: span.file, index: span.index + plane - span.first };
  };
}

/** A file may hold smaller previews beside its image. Among positions of one size, none is the obvious one. */
function refuseEquals(image: OmeImage, images: OmeImage[]): void {
  const sizeOf = ({ pixels }: OmeImage): string =>
    String([..."XYZCT"].map((axis) => attributeOf(pixels, `Size${axis}`)));
  const isInFile = ({ runs }: OmeImage): boolean =>
    runs.length === 0 || runs.some(({ file }) => file === undefined);
  if (
    !images.some((other) => other !== image && isInFile(other) && sizeOf(other) === sizeOf(image))
  )
    return;
  throw new VicinalError(
    "invalid-input",
    (name) =>
      `the file holds ${images.length} images or positions: choose a series (${name("series")} 0 to ${images.length - 1})`,
    { choices: images.map((_, series) => String(series)) },
  );
}

/** `own` is the description of the file that was opened, which for a member of a set may not be `xml`. */
export function describeOme(
  xml: string,
  own: { text: string; name?: string; samples: number },
  options: ReadGridOptions,
): Description {
  const tags = tagsOf(xml);
  const images = imagesOf(tags);
  if (images.length === 0) throw corrupt("its OME-XML describes no image");
  const root = (xml === own.text ? tags : tagsOf(own.text)).find(({ name }) => name === "OME");
  forgetOwnName(images, attributeOf(root, "UUID"), own.name);
  const nearest = images.findIndex(({ runs }) => runs.some(({ file }) => file === undefined));
  const series = checkSeries(images.length, { series: options.series ?? Math.max(nearest, 0) });
  const image = images[series];
  if (options.series === undefined) refuseEquals(image, images);
  const axes = axesOf(image, own.samples);
  // Without TiffData, the images follow one another.
  const before = images
    .slice(0, series)
    .reduce((sum, other) => sum + countOf(axesOf(other, own.samples)), 0);
  const members = new Set(image.runs.map(({ file }) => file ?? baseName(own.name ?? "")));

  const unitOf = (axis: string): string | undefined =>
    unitNamed(attributeOf(image.pixels, `PhysicalSize${axis}Unit`) ?? "µm");
  const steps = [..."ZYX"].map(
    (axis) =>
      Number(attributeOf(image.pixels, `PhysicalSize${axis}`)) *
      unitRatio(unitOf(axis), unitOf("X")),
  );
  const modulo = tags.find(({ name }) => name.startsWith("Modulo"));
  return {
    axes,
    channelNames: image.channelNames,
    planeAt:
      image.runs.length > 0 ? planeFinder(image, axes) : (plane) => ({ index: before + plane }),
    ...(members.size > 1 && { members: [...members] }),
    ...(images.length > 1 && { series: images.length }),
    steps,
    unit: unitOf("X"),
    notes: [
      images.length > 1 &&
        options.series === undefined &&
        `the file holds ${images.length} images or positions, and number ${series} was read: ` +
          `the series run from 0 to ${images.length - 1}`,
      modulo !== undefined &&
        `the file folds a further axis, such as angles or lifetimes, into ${modulo.name.at(-1)!.toLowerCase()}`,
    ],
  };
}
