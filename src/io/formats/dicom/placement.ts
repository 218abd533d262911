// The spacing and the affine of a volume, from where its planes lie.
import { affineFromColumns, flipLps, usableSpacing } from "../../grid/geometry.js";
import { flatSpacingNote, noted } from "../../notes.js";
import type { GridFile } from "../../types.js";
import { normalOf, type Plane } from "./planes.js";

export type Placement = Pick<GridFile, "spacing"> &
  Pick<GridFile["meta"], "unit" | "affine" | "notes">;

function between(from: number[], to: number[]): number[] {
  return to.map((at, axis) => at - from[axis]);
}

/** Without places, the header's own word for the distance between slices has to serve. */
function placeByNumbers(planes: Plane[]): Placement {
  const [{ pixelSpacing, sliceSpacing, thickness, image }] = planes;
  const apart = sliceSpacing ?? thickness;
  const steps =
    pixelSpacing && (planes.length === 1 ? pixelSpacing : [apart ?? NaN, ...pixelSpacing]);
  const { spacing } = usableSpacing(steps ?? [NaN]);
  const isStack = planes.length > 1;
  return {
    ...(spacing && { spacing, unit: "mm" }),
    ...noted(
      isStack &&
        !planes[0].position &&
        planes[0].sliceNumber === undefined &&
        "the slices do not say where they lie, so they are in the order of their numbers",
      isStack &&
        spacing &&
        !sliceSpacing &&
        `their thickness, ${thickness} mm, was taken for their spacing`,
      !spacing && pixelSpacing && flatSpacingNote(pixelSpacing, "mm"),
      !pixelSpacing &&
        (image.header.elements.ultrasoundRegions
          ? "the ultrasound regions have different scales, so lengths are in pixels: give a spacing"
          : "the file gives no pixel spacing, so lengths are in pixels: give a spacing"),
    ),
  };
}

export function placeVolume(planes: Plane[], rank: number): Placement {
  const [first] = planes;
  const { orientation, pixelSpacing } = first;
  if (!pixelSpacing || !planes.every(({ position }) => position)) return placeByNumbers(planes);
  const positions = planes.map(({ position }) => position!);
  const step =
    planes.length === 1
      ? normalOf(first).map((part) => part * (first.sliceSpacing ?? first.thickness ?? 1))
      : between(positions[0], positions.at(-1)!).map((part) => part / (planes.length - 1));
  const along = (direction: number[], length: number): number[] =>
    direction.map((part) => (part / Math.hypot(...direction)) * length);
  const columns = [
    along(orientation!.slice(0, 3), pixelSpacing[1]),
    along(orientation!.slice(3), pixelSpacing[0]),
  ];
  return {
    ...usableSpacing(rank === 2 ? pixelSpacing : [Math.hypot(...step), ...pixelSpacing]),
    unit: "mm",
    affine: flipLps(affineFromColumns([...columns, step, positions[0]])),
  };
}
