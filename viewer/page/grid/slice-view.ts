// One slice with pan and zoom. The worker paints it, and moving it here waits for nothing.
import { select } from "d3-selection";
import { zoom, zoomIdentity, type ZoomTransform } from "d3-zoom";
import type { Patch } from "../../protocol.js";
import { createCanvas, steer, type Steering } from "../stage.js";
import { busyWith, coalesce } from "../state/work.js";
import type { Plane } from "./plane.js";

/** A cell is `undefined` beside the slice. */
export interface SliceHost {
  paint(patch: Patch): Promise<ImageBitmap | undefined>;
  /** `place` is across and down, in pixels of the slice. */
  pick(cell: number | undefined, place: number[]): void;
  point(cell: number | undefined): void;
  turnPage(step: number): void;
  /** Is told the pixels in a unit of the spacing. */
  zoomed(scale: number): void;
}

/** A line over the slice, with a dot at its end. Places are across and down. One without an end follows the pointer. */
export interface Stroke {
  from: number[];
  to?: number[];
  isFaint?: boolean;
}

/** The cells of a slice that are painted: `counts` of them, `steps` apart. */
interface Extent {
  starts: number[];
  steps: number[];
  counts: number[];
  edge: number;
}

/** A slice up to this size a side is painted whole. Of a larger one, what is in view. */
const WHOLE_SIDE = 2048;
/** Keeps a fitted slice clear of the buttons and the caption. */
const MARGINS = [12, 52];
const MOVE_PIXELS = 48;
const LARGEST_CELL_PIXELS = 96;
/** A region that is smaller than the first is enlarged to the second, when it is brought into view. */
const [HARD_TO_SEE_PIXELS, EASY_TO_SEE_PIXELS] = [12, 48];

export class SliceView implements Steering {
  private readonly canvas = createCanvas();
  private readonly context = this.canvas.getContext("2d")!;
  private readonly selection = select(this.canvas);
  private readonly zoomer = zoom<HTMLCanvasElement, unknown>();
  private transform = zoomIdentity;
  private fitted?: ZoomTransform;
  private painted?: Extent & { bitmap: ImageBitmap };
  private pointer?: [number, number];
  /** Two corners of the selected region. */
  private box?: number[][];
  private strokes: Stroke[] = [];

  constructor(
    private plane: Plane,
    private readonly host: SliceHost,
    signal: AbortSignal,
  ) {
    this.zoomer.on("zoom", ({ transform }: { transform: ZoomTransform }) => {
      this.transform = transform;
      this.draw();
      host.zoomed(transform.k);
      this.point(this.pointer);
      const isStale = !this.isWhole() || this.extent().edge !== this.painted?.edge;
      if (this.painted && isStale) void busyWith(this.repaint);
    });
    this.selection.call(this.zoomer).on("dblclick.zoom", null);
    steer(this.canvas, signal, this);
    this.fit();
  }

  private isWhole(): boolean {
    return Math.max(...this.plane.sizes) <= WHOLE_SIDE;
  }

  private viewport(): [number, number] {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  /** The place in cells that a pixel of the canvas shows. */
  private placeAt(pixel: [number, number]): number[] {
    return this.transform.invert(pixel).map((at, axis) => at / this.plane.spacing[axis]);
  }

  private pixelOf(place: number[]): number[] {
    const { spacing } = this.plane;
    return this.transform.apply([place[0] * spacing[0], place[1] * spacing[1]]);
  }

  private extent(): Extent {
    const { sizes, spacing } = this.plane;
    const edge = Math.ceil(1 / (this.transform.k * Math.min(...spacing)));
    if (this.isWhole()) return { starts: [0, 0], steps: [1, 1], counts: sizes, edge };
    const [from, to] = [this.placeAt([0, 0]), this.placeAt(this.viewport())];
    const steps = spacing.map((step) => Math.max(1, Math.round(1 / (this.transform.k * step))));
    const inside = (at: number, axis: number): number => Math.max(0, Math.min(sizes[axis] - 1, at));
    // Starting on a multiple of the step keeps the same cells in view during a pan.
    const starts = steps.map((step, axis) => step * Math.floor(inside(from[axis], axis) / step));
    const counts = steps.map(
      (step, axis) => 1 + Math.floor((inside(to[axis], axis) - starts[axis]) / step),
    );
    return { starts, steps, counts, edge: 1 };
  }

  readonly repaint = coalesce(async () => {
    const { origin, strides } = this.plane;
    const { starts, steps, counts, edge } = this.extent();
    const bitmap = await this.host.paint({
      origin: origin + starts[0] * strides[0] + starts[1] * strides[1],
      across: steps[0] * strides[0],
      down: steps[1] * strides[1],
      width: counts[0],
      height: counts[1],
      edge,
    });
    if (!bitmap || String(strides) !== String(this.plane.strides)) return bitmap?.close();
    this.painted?.bitmap.close();
    this.painted = { starts, steps, counts, edge, bitmap };
    this.draw();
  });

  /** As x, y, width and height on the canvas. */
  private rectangle(from: number[], to: number[]): [number, number, number, number] {
    const [[left, top], [right, bottom]] = [this.pixelOf(from), this.pixelOf(to)];
    return [left, top, right - left, bottom - top];
  }

  private draw(): void {
    const { context, painted, box } = this;
    context.reset();
    if (!painted) return;
    const { starts, steps, counts, bitmap } = painted;
    const ends = starts.map((start, axis) => start + steps[axis] * counts[axis]);
    context.scale(devicePixelRatio, devicePixelRatio);
    const cellPixels = this.transform.k * Math.max(...this.plane.spacing) * devicePixelRatio;
    context.imageSmoothingEnabled = cellPixels < 1;
    context.drawImage(bitmap, ...this.rectangle(starts, ends));
    this.drawStrokes();
    if (!box) return;
    const [x, y, width, height] = this.rectangle(box[0], box[1]).map(Math.round);
    Object.assign(context, { strokeStyle: "white", lineWidth: 2 });
    context.strokeRect(x - 3, y - 3, width + 6, height + 6);
  }

  private drawStrokes(): void {
    const { context } = this;
    for (const isFaint of [true, false]) {
      const path = new Path2D();
      for (const { from, to } of this.strokes.filter((stroke) => !!stroke.isFaint === isFaint)) {
        const [left, top] = this.pixelOf(from);
        const [x, y] = to ? this.pixelOf(to) : (this.pointer ?? [left, top]);
        path.moveTo(left, top);
        path.lineTo(x, y);
        path.arc(x, y, 1, 0, 2 * Math.PI);
      }
      context.globalAlpha = isFaint ? 0.35 : 1;
      for (const [strokeStyle, lineWidth] of [
        ["black", 4],
        ["white", 2],
      ]) {
        Object.assign(context, { strokeStyle, lineWidth, lineCap: "round", lineJoin: "round" });
        context.stroke(path);
      }
    }
  }

  setStrokes(strokes: Stroke[]): void {
    this.strokes = strokes;
    this.draw();
  }

  setPlane(plane: Plane): void {
    const layoutOf = ({ strides, sizes, spacing }: Plane): string =>
      String([strides, sizes, spacing]);
    const isTurned = layoutOf(plane) !== layoutOf(this.plane);
    this.plane = plane;
    if (isTurned) {
      this.painted?.bitmap.close();
      this.painted = undefined;
      this.fit();
    }
    this.point(this.pointer);
  }

  setBox(box?: number[][]): void {
    this.box = box;
    this.draw();
  }

  /** Pans and zooms, unless the box is in view and large enough to see. */
  reveal([from, to]: number[][]): void {
    const viewport = this.viewport();
    const middle = from.map((at, axis) => (at + to[axis]) / 2);
    const isInView = this.pixelOf(middle).every(
      (at, axis) => at >= MARGINS[axis] && at <= viewport[axis] - MARGINS[axis],
    );
    const side = Math.max(...this.rectangle(from, to).slice(2));
    if (side < HARD_TO_SEE_PIXELS) this.zoom(EASY_TO_SEE_PIXELS / side);
    else if (isInView) return;
    const [x, y] = middle.map((at, axis) => at * this.plane.spacing[axis]);
    this.zoomer.translateTo(this.selection, x, y);
  }

  fit(): void {
    const { sizes, spacing } = this.plane;
    const viewport = this.viewport();
    const lengths = sizes.map((size, axis) => size * spacing[axis]);
    const room = viewport.map((side, axis) => Math.max(1, side - 2 * MARGINS[axis]));
    const scale = Math.min(room[0] / lengths[0], room[1] / lengths[1]);
    const [x, y] = viewport.map((side, axis) => (side - scale * lengths[axis]) / 2);
    const closest = Math.max(scale, LARGEST_CELL_PIXELS / Math.min(...spacing));
    this.fitted = zoomIdentity.translate(x, y).scale(scale);
    this.zoomer.scaleExtent([scale / 2, closest]).transform(this.selection, this.fitted);
  }

  resize(): void {
    const [width, height] = this.viewport().map((side) => Math.round(side * devicePixelRatio));
    Object.assign(this.canvas, { width, height });
    if (this.transform === this.fitted) this.fit();
    else this.zoomer.transform(this.selection, this.transform);
  }

  zoom(factor: number): void {
    this.zoomer.scaleBy(this.selection, factor);
  }

  move(right: number, down: number): void {
    const step = -MOVE_PIXELS / this.transform.k;
    this.zoomer.translateBy(this.selection, right * step, down * step);
  }

  private cellAt(pixel: [number, number]): number | undefined {
    const { origin, sizes, strides } = this.plane;
    const place = this.placeAt(pixel).map(Math.floor);
    const isInside = place.every((at, axis) => at >= 0 && at < sizes[axis]);
    return isInside ? origin + place[0] * strides[0] + place[1] * strides[1] : undefined;
  }

  pick(x: number, y: number): void {
    this.host.pick(this.cellAt([x, y]), this.placeAt([x, y]));
  }

  point(place?: [number, number]): void {
    this.pointer = place;
    if (this.strokes.some(({ to }) => !to)) this.draw();
    this.host.point(place && this.cellAt(place));
  }

  turnPage(step: number): void {
    this.host.turnPage(step);
  }
}
