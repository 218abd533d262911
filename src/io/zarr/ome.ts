// OME-Zarr's account of an image, versions 0.1 to 0.5: its levels, axes and geometry.
import { show } from "../../core/errors.js";
import type { AxisKind } from "../grid/axes.js";
import { unitNamed } from "../grid/geometry.js";

interface Transformation {
  type: string;
  scale?: number[];
  translation?: number[];
}

export interface Multiscale {
  axes?: (string | { name: string; type?: string; unit?: string })[];
  datasets: { path: string; coordinateTransformations?: Transformation[] }[];
  coordinateTransformations?: Transformation[];
}

/** What is known of each stored axis. */
export interface AxisFacts {
  kind?: AxisKind;
  step?: number;
  origin?: number;
  unit?: string;
}

export function multiscaleIn(attributes: Record<string, unknown> = {}): Multiscale | undefined {
  return ((attributes.ome ?? attributes) as { multiscales?: Multiscale[] }).multiscales?.[0];
}

export function channelNamesIn(attributes: Record<string, unknown> = {}): string[] | undefined {
  const { omero } = (attributes.ome ?? attributes) as { omero?: { channels?: unknown } | null };
  if (!Array.isArray(omero?.channels)) return undefined;
  return (omero.channels as ({ label?: unknown } | null)[]).map((channel) =>
    typeof channel?.label === "string" ? channel.label : "",
  );
}

const KINDS: Record<string, AxisKind> = {
  time: "t",
  times: "t",
  frame: "t",
  channel: "c",
  channels: "c",
  band: "c",
  bands: "c",
  depth: "z",
  height: "y",
  width: "x",
};

export function kindNamed(name: unknown): AxisKind | undefined {
  const text = String(name).toLowerCase();
  return /^[tczyx]$/.test(text) ? (text as AxisKind) : KINDS[text];
}

/** Before version 0.3 the axes were always these. */
const FIXED_AXES = [..."tczyx"];

export function omeAxes(image: Multiscale, level: number): AxisFacts[] {
  const transformations = [
    ...(image.datasets[level].coordinateTransformations ?? []),
    ...(image.coordinateTransformations ?? []),
  ];
  return (image.axes ?? FIXED_AXES).map((axis, at) => {
    const { name, type, unit } =
      typeof axis === "string" ? { name: axis, type: "", unit: "" } : axis;
    // An axis of a type of the writer's own, such as lifetimes, is no axis in space.
    const ownKind = type && type !== "space" ? "c" : undefined;
    const kind = kindNamed(type) ?? kindNamed(name) ?? ownKind;
    const facts: AxisFacts = { kind, unit: unitNamed(unit) };
    for (const { scale, translation } of transformations) {
      if (scale) facts.step = (facts.step ?? 1) * scale[at];
      facts.origin = (facts.origin ?? 0) * (scale?.[at] ?? 1) + (translation?.[at] ?? 0);
    }
    return facts;
  });
}

/** Tells of a transformation that is neither a scale nor a translation. */
export function transformationNote(image: Multiscale, level: number): string | undefined {
  const all = [image.datasets[level], image].flatMap(
    (part) => part.coordinateTransformations ?? [],
  );
  const other = all.find(
    ({ type, scale, translation }) => type !== "identity" && !scale && !translation,
  );
  return other && `the image's transformation of the type ${show(other.type)} was not applied`;
}

const OME_UNITS: Record<string, string> = {
  fm: "femtometer",
  pm: "picometer",
  Å: "angstrom",
  nm: "nanometer",
  µm: "micrometer",
  mm: "millimeter",
  cm: "centimeter",
  dm: "decimeter",
  m: "meter",
  km: "kilometer",
};

export interface Placement {
  readonly spacing?: readonly number[];
  readonly origin?: readonly number[];
  readonly unit?: string;
}

/** An image with one level, whose array is called "0". */
export function omeAttributes(names: string[], { spacing, origin, unit }: Placement): object {
  const axes = names.map((name) => ({ name, type: "space", unit: OME_UNITS[unit!] ?? unit }));
  const coordinateTransformations = [
    { type: "scale", scale: spacing ?? names.map(() => 1) },
    ...(origin ? [{ type: "translation", translation: origin }] : []),
  ];
  const datasets = [{ path: "0", coordinateTransformations }];
  return { ome: { version: "0.5", multiscales: [{ axes, datasets }] } };
}
