// Puts a cloud on the canvas: here with WebGL, or by the worker from its results on the GPU.
import { BufferAttribute, BufferGeometry, Points, PointsMaterial, Sphere } from "three";
import { Vector3, WebGLRenderer } from "three";
import { CloudScene } from "../../cloud-scene.js";
import type { Highlight, Shot } from "../../protocol.js";
import type { OpenCloud } from "../state/file.js";

export interface CloudDrawing {
  /** `isPlain` leaves the result out. */
  paint(isPlain: boolean, selected: number): Promise<unknown>;
  highlight(highlight: Highlight): unknown;
  draw(shot: Shot): unknown;
}

export function workerDrawing(canvas: HTMLCanvasElement, { ask }: OpenCloud): CloudDrawing {
  const context = canvas.getContext("bitmaprenderer")!;
  return {
    paint: (isPlain, selected) => ask((session) => session.paint(isPlain, selected)),
    highlight: (highlight) => ask((session) => session.highlight(highlight)),
    async draw(shot) {
      const bitmap = await ask((session) => session.draw(shot));
      if (bitmap) context.transferFromImageBitmap(bitmap);
    },
  };
}

export function createRenderer(canvas: HTMLCanvasElement, signal: AbortSignal): WebGLRenderer {
  try {
    const renderer = new WebGLRenderer({ canvas, alpha: true });
    signal.addEventListener("abort", () => {
      renderer.dispose();
      renderer.forceContextLoss();
    });
    return renderer;
  } catch {
    throw new Error(
      "this browser has no WebGL 2 to draw in 3D with: turn on its graphics acceleration",
    );
  }
}

export function webGlDrawing(
  canvas: HTMLCanvasElement,
  { ask }: OpenCloud,
  positions: Float32Array,
  signal: AbortSignal,
): CloudDrawing {
  const scene = new CloudScene(createRenderer(canvas, signal), positions);
  const position = new BufferAttribute(positions, 3);
  const colors = new BufferAttribute(new Uint8Array(4 * position.count), 4, true);
  const [cloud, marks] = [{ ...scene.dots, vertexColors: true }, scene.marks].map((settings) => {
    const geometry = new BufferGeometry().setAttribute("position", position);
    // three.js would work this out from the points, some of which may be NaN.
    geometry.boundingSphere = new Sphere(new Vector3(), Infinity);
    return new Points(geometry, new PointsMaterial(settings));
  });
  cloud.geometry.setAttribute("color", colors);
  marks.renderOrder = 1;
  scene.add(cloud, marks);
  return {
    async paint(isPlain, selected) {
      const painted = await ask((session) => session.paint(isPlain, selected));
      if (painted) colors.set(painted).needsUpdate = true;
    },
    highlight(highlight) {
      const { around } = highlight;
      scene.place(highlight);
      marks.visible = around !== undefined;
      if (around) marks.geometry.setIndex(new BufferAttribute(around.indices, 1));
    },
    draw: (shot) => scene.draw(shot),
  };
}
