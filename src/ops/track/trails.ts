// The picture of tracks: a frame's objects, dimmed, under the paths of all centroids so far.
import type { Grid } from "../../core/grid.js";
import { toImageData } from "../../core/image-data.js";
import type { RgbaImage } from "../../core/image.js";
import type { LinkedFrame } from "./tracker.js";

const DIMMING = 0.4;
/** A path gets a pixel wider on each side for this many pixels of the picture's longer side. */
const PIXELS_PER_WIDTH = 600;

export class Trails {
  private painted?: Uint32Array;

  /** Adds the steps that lead to a frame, whose `picture` it then draws the paths on. */
  draw(
    picture: RgbaImage,
    { shape }: Grid,
    linked: LinkedFrame,
    earlier: LinkedFrame | undefined,
  ): RgbaImage {
    const { width, height, data } = picture;
    const painted = (this.painted ??= new Uint32Array(width * height));
    const reach = Math.round(Math.max(width, height) / PIXELS_PER_WIDTH);
    const placeOf = ({ centroid }: LinkedFrame, row: number): Float64Array =>
      centroid.subarray(shape.length * (row + 1) - 2, shape.length * (row + 1));
    linked.continues.forEach((before, row) => {
      const [toY, toX] = placeOf(linked, row);
      const [fromY, fromX] = before < 0 ? [toY, toX] : placeOf(earlier!, before);
      const steps = Math.ceil(Math.hypot(toY - fromY, toX - fromX)) || 1;
      for (let step = 0; step <= steps; step++) {
        const y = Math.round(fromY + ((toY - fromY) * step) / steps);
        const x = Math.round(fromX + ((toX - fromX) * step) / steps);
        for (let line = Math.max(y - reach, 0); line <= Math.min(y + reach, height - 1); line++)
          painted.fill(
            linked.track[row],
            line * width + Math.max(x - reach, 0),
            line * width + Math.min(x + reach + 1, width),
          );
      }
    });
    const paths = toImageData({ data: painted, shape: [height, width] }, { colors: "labels" });
    for (let at = 0; at < data.length; at++) {
      if (at % 4 < 3) data[at] = painted[at >> 2] ? paths.data[at] : DIMMING * data[at];
    }
    return picture;
  }
}
