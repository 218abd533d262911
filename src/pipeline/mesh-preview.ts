// Pictures of a mesh from two opposite sides, by casting a ray for each pixel. z points up.
import type { Coordinates } from "../core/cloud.js";
import { toImageData } from "../core/image-data.js";
import type { RgbaImage } from "../core/image.js";
import { placeOf } from "../core/sorted.js";
import { Cpu } from "../cpu/runtime.js";
import type { MeshFacts, MeshHits } from "../mesh/tree.js";
import { dot } from "../ops/align/motion.js";
import { buildMeshTree } from "../ops/mesh-tree/cpu.js";
import type { LabelledMesh } from "./values.js";

const VIEW_PIXELS = 640;
const MARGIN_PIXELS = 12;
const BAR_PIXELS = 14;
const [AZIMUTH, ELEVATION] = [0.45, 0.55];
const [BONE, GREY] = [
  [235, 225, 205],
  [150, 150, 150],
];
const [BLACK, ABOVE, BELOW] = [
  [0, 0, 0],
  [255, 220, 0],
  [0, 230, 255],
];

/** An orthographic view. Its `right`, `down` and `ahead` are unit vectors, and `start` is where its first ray begins. */
interface View extends Record<"right" | "down" | "ahead" | "start", number[]> {
  /** The side of a pixel. */
  readonly pixel: number;
  readonly height: number;
}

function viewOf({ min, max }: MeshFacts["box"], side: number): View {
  const [sine, cosine, rise, level] = [
    Math.sin(AZIMUTH),
    Math.cos(AZIMUTH),
    Math.sin(ELEVATION),
    Math.cos(ELEVATION),
  ];
  const right = [side * cosine, side * sine, 0];
  const down = [sine * rise, -cosine * rise, -level];
  const ahead = [-sine * level, cosine * level, -rise].map((part) => side * part);
  const sides = max.map((end, axis) => end - min[axis]);
  const [across, high, deep] = [right, down, ahead].map((vector) =>
    dot(sides, vector.map(Math.abs)),
  );
  const pixel = Math.max(across, high) / (VIEW_PIXELS - 2 * MARGIN_PIXELS) || 1;
  const height = Math.ceil(high / pixel) + 2 * MARGIN_PIXELS;
  const start = min.map(
    (end, axis) =>
      end +
      (sides[axis] - pixel * (VIEW_PIXELS * right[axis] + height * down[axis])) / 2 -
      (deep + pixel) * ahead[axis],
  );
  return { right, down, ahead, start, pixel, height };
}

function raysOf({ right, down, ahead, start, pixel, height }: View): Float64Array {
  const rays = new Float64Array(6 * VIEW_PIXELS * height);
  for (let ray = 0; ray < VIEW_PIXELS * height; ray++) {
    const [x, y] = [(ray % VIEW_PIXELS) * pixel, Math.floor(ray / VIEW_PIXELS) * pixel];
    for (let axis = 0; axis < 3; axis++) {
      rays[6 * ray + axis] = start[axis] + x * right[axis] + y * down[axis];
      rays[6 * ray + 3 + axis] = ahead[axis];
    }
  }
  return rays;
}

/** `light` is how brightly each pixel of the mesh is lit, from 0 to 1. */
type Seen = View & MeshHits & { readonly left: number; readonly light: Float32Array };

/** The light comes from the viewer's left and from nearer the pole, so that the faces of a box differ. */
function lightOn({ ahead, down, right }: View, normals: Float32Array): Float32Array {
  const [x, y, z] = ahead.map(
    (part, axis) => 0.85 * part - 0.45 * Math.sign(ahead[2]) * down[axis] + 0.27 * right[axis],
  );
  return new Float32Array(normals.length / 3).map(
    (_, ray) =>
      0.45 +
      0.55 * Math.abs(x * normals[3 * ray] + y * normals[3 * ray + 1] + z * normals[3 * ray + 2]),
  );
}

/** Draws both views side by side, above `spare` empty rows. */
async function drawViews(
  mesh: LabelledMesh,
  colourOf: (triangle: number) => ArrayLike<number>,
  spare = 0,
): Promise<[RgbaImage, Seen[]]> {
  const views: Seen[] = [];
  if (mesh.indices.length > 0) {
    const tree = await buildMeshTree(new Cpu(), mesh);
    for (const side of [1, -1]) {
      const view = viewOf(tree.box, side);
      const hits = await tree.raycast(raysOf(view), { normals: true });
      views.push({
        ...view,
        ...hits,
        left: views.length * VIEW_PIXELS,
        light: lightOn(view, hits.normals!),
      });
    }
    tree.dispose();
  }
  const [width, height] = [2 * VIEW_PIXELS, (views[0]?.height ?? VIEW_PIXELS) + spare];
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  for (const { triangles, light, left } of views) {
    triangles.forEach((triangle, ray) => {
      if (triangle < 0) return;
      const [colour, at] = [
        colourOf(triangle),
        4 * (Math.floor(ray / VIEW_PIXELS) * width + left + (ray % VIEW_PIXELS)),
      ];
      for (let channel = 0; channel < 3; channel++)
        data[at + channel] = light[ray] * colour[channel];
    });
  }
  return [{ width, height, data }, views];
}

/** Labels have the colours that other pictures give them. */
export async function drawMesh(mesh: LabelledMesh): Promise<RgbaImage> {
  const { label, triangleOffsets } = mesh;
  if (!label || label.length < 2 || !triangleOffsets) return (await drawViews(mesh, () => BONE))[0];
  const { data } = toImageData(
    { data: Float64Array.from(label, Number), shape: [1, label.length] },
    { colors: "labels" },
  );
  return (
    await drawViews(mesh, (triangle) =>
      data.subarray(4 * (placeOf(triangleOffsets, triangle + 1) - 1)),
    )
  )[0];
}

/** Calls `visit` for each pixel of a view within `radius` of one. */
function forEachNear(
  { height }: View,
  ray: number,
  radius: number,
  visit: (pixel: number) => void,
): void {
  const [x, y, reach] = [ray % VIEW_PIXELS, Math.floor(ray / VIEW_PIXELS), Math.floor(radius)];
  for (let row = Math.max(y - reach, 0); row <= Math.min(y + reach, height - 1); row++) {
    for (
      let column = Math.max(x - reach, 0);
      column <= Math.min(x + reach, VIEW_PIXELS - 1);
      column++
    ) {
      if ((column - x) ** 2 + (row - y) ** 2 <= radius ** 2) visit(row * VIEW_PIXELS + column);
    }
  }
}

/** For each pixel of a view, the largest deviation among the points in front of the mesh, and among those that it hides. */
function deviationsIn(view: Seen, points: Coordinates, deviations: Float32Array): Float32Array[] {
  const { right, down, ahead, start, pixel, distances } = view;
  const [layers, offset] = [
    [0, 1].map(() => new Float32Array(distances.length).fill(NaN)),
    [0, 0, 0],
  ];
  deviations.forEach((deviation, point) => {
    for (let axis = 0; axis < 3; axis++) offset[axis] = points[3 * point + axis] - start[axis];
    const x = Math.round(dot(offset, right) / pixel);
    const ray = Math.round(dot(offset, down) / pixel) * VIEW_PIXELS + x;
    if (!(x >= 0 && x < VIEW_PIXELS && ray >= 0 && ray < distances.length)) return;
    const layer =
      layers[Number(dot(offset, ahead) > distances[ray] + 3 * (pixel + Math.abs(deviation)))];
    if (!(Math.abs(layer[ray]) > Math.abs(deviation))) layer[ray] = deviation;
  });
  return layers;
}

/**
 * Colours the grey mesh around each point, from blue at `-limit` to red at `limit`, as the bar below shows.
 * Points above the tolerance are yellow and those below it cyan, with a black rim unless the mesh hides them.
 */
export async function drawDeviations(
  mesh: LabelledMesh,
  points: Coordinates,
  deviations: Float32Array,
  limit: number,
  [least, most]: readonly number[],
): Promise<RgbaImage> {
  const [image, views] = await drawViews(mesh, () => GREY, BAR_PIXELS);
  const { data, width, height } = image;
  const ramp = new Float32Array(width).map((_, at) => 2 * (at / (width - 1)) - 1);
  const scale = toImageData({ data: ramp, shape: [1, width] }, { colors: "diverging" }).data;
  for (let row = height - BAR_PIXELS; row < height; row++) data.set(scale, 4 * row * width);
  const spread = Math.min(Math.max(900 / Math.sqrt(deviations.length), 1), 8);
  for (const view of views) {
    const [seen, hidden] = deviationsIn(view, points, deviations);
    const paint = (pixel: number, colour: ArrayLike<number>, light = 1): void => {
      const at = 4 * (Math.floor(pixel / VIEW_PIXELS) * width + view.left + (pixel % VIEW_PIXELS));
      for (let channel = 0; channel < 3; channel++) data[at + channel] = light * colour[channel];
    };
    // Ever smaller discs leave each pixel with about the colour of its nearest point.
    for (const radius of [spread, spread / 2, spread / 4]) {
      seen.forEach((deviation, ray) => {
        if (Number.isNaN(deviation)) return;
        const share = (Math.min(Math.max(deviation / limit, -1), 1) + 1) / 2;
        const colour = scale.subarray(4 * Math.round(share * (width - 1)));
        forEachNear(view, ray, radius, (pixel) => {
          const isBeside =
            Math.abs(view.distances[pixel] - view.distances[ray]) <= 3 * spread * view.pixel;
          if (isBeside) paint(pixel, colour, view.light[pixel]);
        });
      });
    }
    const mark = (layer: Float32Array, radius: number, rim?: number[]): void =>
      layer.forEach((deviation, ray) => {
        if (!(deviation < least || deviation > most)) return;
        forEachNear(view, ray, radius, (pixel) =>
          paint(pixel, rim ?? (deviation > most ? ABOVE : BELOW)),
        );
      });
    mark(hidden, 1.5);
    mark(seen, 4.5, BLACK);
    mark(seen, 2.5);
  }
  return image;
}
