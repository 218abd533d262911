// The sliders that choose a slice of a volume. An image is a volume of one slice.
import type { GridFacts, Row } from "../protocol.js";
import { byId, fieldsOf } from "./dom.js";
import type { Plane } from "./slice-view.js";

const AXES = ["z", "y", "x"];

/** The axes that run across and down, for a slice along each axis. */
const IN_PLANE = [
  [2, 1],
  [2, 0],
  [1, 0],
];

export class Slicer {
  private readonly fields = fieldsOf("slices");
  private readonly sliders = AXES.map((axis) => this.fields[axis]);
  private readonly sizes: number[];
  private readonly spacing: number[];

  constructor({ shape, spacing = [1, 1] }: GridFacts) {
    this.sizes = [1, ...shape].slice(-3);
    this.spacing = [1, ...spacing].slice(-3);
    byId("slices").hidden = shape.length < 3;
    this.fields.axis.value = "0";
    this.sliders.forEach((slider, axis) => {
      slider.max = String(this.sizes[axis] - 1);
      slider.valueAsNumber = this.sizes[axis] >> 1;
    });
    this.showPlaces();
  }

  private get axis(): number {
    return Number(this.fields.axis.value);
  }

  private showPlaces(): void {
    for (const slider of this.sliders) slider.nextElementSibling!.textContent = slider.value;
  }

  /** Moving a slider also turns the picture to its axis. */
  follow(control: HTMLInputElement): void {
    if (this.sliders.includes(control)) this.fields.axis.value = String(AXES.indexOf(control.name));
    this.showPlaces();
  }

  step(by: number): void {
    this.sliders[this.axis].valueAsNumber += by;
    this.showPlaces();
  }

  /** Every slice through a connected region's centroid cuts the region. */
  moveTo(row: Row): void {
    this.sliders.forEach((slider, axis) => {
      slider.valueAsNumber = Math.round(row[`centroid_${AXES[axis]}`] ?? 0);
    });
    this.showPlaces();
  }

  /** A row's `centroid`, `box_min` or `box_max`, across and down. */
  placeOf(row: Row, name: string): number[] {
    return IN_PLANE[this.axis].map((axis) => row[`${name}_${AXES[axis]}`]);
  }

  plane(): Plane {
    const [, height, width] = this.sizes;
    const strides = [height * width, width, 1];
    const inPlane = (values: number[]): number[] => IN_PLANE[this.axis].map((axis) => values[axis]);
    return {
      origin: this.sliders[this.axis].valueAsNumber * strides[this.axis],
      sizes: inPlane(this.sizes),
      strides: inPlane(strides),
      spacing: inPlane(this.spacing),
    };
  }
}
