// Puts a cloud on the canvas: here with WebGL, or by the worker from its results on the GPU.
import type { Remote } from "comlink";
import { BufferAttribute, BufferGeometry, Points, PointsMaterial, Sphere } from "three";
import { Vector3, WebGLRenderer } from "three";
import { CloudScene } from "../cloud-scene.js";
import type { Coloring, Highlight, Shot } from "../protocol.js";
import type { CloudSession } from "../worker/cloud-session.js";

export interface CloudDrawing {
  paint(coloring: Coloring, selected: number): Promise<unknown>;
  highlight(highlight: Highlight | undefined): unknown;
  draw(shot: Shot): unknown;
}

export function workerDrawing(
  canvas: HTMLCanvasElement,
  session: Remote<CloudSession>,
): CloudDrawing {
  const context = canvas.getContext("bitmaprenderer")!;
  return {
    paint: (coloring, selected) => session.paint(coloring, selected),
    highlight: (highlight) => session.highlight(highlight),
    draw: async (shot) => context.transferFromImageBitmap(await session.draw(shot)),
  };
}

function createRenderer(canvas: HTMLCanvasElement, signal: AbortSignal): WebGLRenderer {
  try {
    const renderer = new WebGLRenderer({ canvas, alpha: true });
    signal.addEventListener("abort", () => {
      renderer.dispose();
      renderer.forceContextLoss();
    });
    return renderer;
  } catch {
    throw new Error(
      "this browser has no WebGL 2 to draw a cloud with: turn on its graphics acceleration",
    );
  }
}

export function webGlDrawing(
  canvas: HTMLCanvasElement,
  session: Remote<CloudSession>,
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
    async paint(coloring, selected) {
      colors.set((await session.paint(coloring, selected))!).needsUpdate = true;
    },
    highlight(highlight) {
      scene.placeBall(highlight);
      marks.visible = highlight !== undefined;
      if (highlight) marks.geometry.setIndex(new BufferAttribute(highlight.indices, 1));
    },
    draw: (shot) => scene.draw(shot),
  };
}
