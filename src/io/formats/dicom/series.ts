// Sorts planes into series, and those of one series into volumes, by what they say and never by name.
import { VicinalError, invalid } from "../../../core/errors.js";
import { checkSeries } from "../../grid/axes.js";
import { dot } from "../../grid/geometry.js";
import type { ReadGridOptions } from "../../types.js";
import { isFilm, normalOf, type Plane } from "./planes.js";

/** Directions and spacings are decimal text, which scanners round anew for each slice. */
function isNear(a: number[] | undefined, b: number[] | undefined): boolean {
  return a && b ? a.every((value, i) => Math.abs(value - b[i]) < 1e-3) : a === b;
}

function keyOf({ image: { header, layout }, segment, rows, columns }: Plane): string {
  return [header.elements.seriesId, segment, rows, columns, layout.samples, layout.dtype].join();
}

function seriesNumberOf([{ image }]: Plane[]): number {
  return image.header.elements.seriesNumber?.[0] || 0;
}

function bySequence(a: Plane, b: Plane): number {
  return a.sequence.map((value, i) => value - b.sequence[i]).find(Boolean) ?? 0;
}

/** Planes that cannot form one grid count as series of their own, as a localiser among slices does. */
export function groupSeries(planes: readonly Plane[]): Plane[][] {
  const byKey = new Map<string, Plane[][]>();
  for (const plane of planes.toSorted(bySequence)) {
    const groups = byKey.get(keyOf(plane)) ?? [];
    const group = groups.find(
      ([other]) =>
        isNear(other.orientation, plane.orientation) &&
        isNear(other.pixelSpacing, plane.pixelSpacing),
    );
    if (group) group.push(plane);
    else byKey.set(keyOf(plane), [...groups, [plane]]);
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...byKey.values()]
    .flat()
    .sort((a, b) => seriesNumberOf(a) - seriesNumberOf(b) || compare(keyOf(a[0]), keyOf(b[0])));
}

const MOST_SERIES_SHOWN = 20;

/** A series' description is free text, which may name the patient, so it is told by its numbers. */
function describeSeries(planes: Plane[], index: number): string {
  const [{ image, segment, rows, columns }] = planes;
  const modality = /^[A-Z]{2,8}$/.exec(image.header.elements.modality ?? "")?.[0] ?? "image";
  const part = segment === undefined ? "" : `, segment ${segment}`;
  return (
    `${index} for ${modality} number ${seriesNumberOf(planes)}${part} with ` +
    `${planes.length} × ${rows} × ${columns}`
  );
}

export function chooseSeries(all: Plane[][], options: ReadGridOptions): Plane[] {
  if (all.length === 1 || options.series !== undefined)
    return all[checkSeries(all.length, options)];
  const listed = all.slice(0, MOST_SERIES_SHOWN).map(describeSeries).join("; ");
  const rest = all.length > MOST_SERIES_SHOWN ? `; and so on to ${all.length - 1}` : "";
  throw new VicinalError(
    "invalid-input",
    (name) =>
      `there are ${all.length} series: choose a series (${name("series")} ${listed}${rest})`,
    { choices: all.map(describeSeries) },
  );
}

/** Millimetres within which two planes lie in one place. */
const SAME_PLACE = 1e-4;

/**
 * One volume for each time point, or whatever else repeats the places, with its planes rising along
 * their normal, as in ITK. Planes without places stay in the order of their numbers.
 */
export function arrangeVolumes(planes: Plane[]): Plane[][] {
  const isPlaced = planes.every(({ position }) => position);
  if (!isPlaced && planes.some(({ sliceNumber }) => sliceNumber === undefined)) {
    return isFilm(planes[0].image.header.elements) ? planes.map((plane) => [plane]) : [planes];
  }
  const normal = isPlaced && normalOf(planes[0]);
  const heightOf = ({ position, sliceNumber }: Plane): number =>
    normal ? dot(position!, normal) : sliceNumber!;
  const places: Plane[][] = [];
  for (const plane of planes.toSorted((a, b) => heightOf(a) - heightOf(b))) {
    const last = places.at(-1);
    if (last && heightOf(plane) - heightOf(last[0]) < SAME_PLACE) last.push(plane);
    else places.push([plane]);
  }
  const odd = places.find((place) => place.length !== places[0].length);
  if (odd) {
    const shown = (place: Plane[]): string =>
      `${place.length} at ${Number(heightOf(place[0]).toFixed(3))} mm`;
    throw invalid(
      `the series has uneven numbers of images in a place (${shown(places[0])}, ${shown(odd)}), so ` +
        "some are missing or it mixes two scans: keep only the files of one volume together",
    );
  }
  for (const place of places) place.sort(bySequence);
  return places[0].map((_, time) => places.map((place) => place[time]));
}
