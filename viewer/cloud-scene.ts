// What the two ways to draw a cloud share: all but the points themselves.
import { BoxGeometry, EdgesGeometry, LinearSRGBColorSpace, LineBasicMaterial } from "three";
import { LineSegments, Mesh, MeshBasicMaterial, PerspectiveCamera } from "three";
import { BufferAttribute, BufferGeometry, Scene, SphereGeometry } from "three";
import type { Highlight, Shot } from "./protocol.js";

export const FIELD_OF_VIEW = 35;

/** The side of a point's square, in CSS pixels. */
export function dotSizeFor(points: number): number {
  return Math.max(1, Math.min(6, Math.round(600 / Math.sqrt(points))));
}

/** Puts the camera where the shot was taken. */
export function aim(camera: PerspectiveCamera, shot: Shot): PerspectiveCamera {
  const { position, quaternion, near, far, width, height } = shot;
  camera.position.fromArray(position);
  camera.quaternion.fromArray(quaternion);
  Object.assign(camera, { fov: FIELD_OF_VIEW, near, far, aspect: width / height });
  camera.updateProjectionMatrix();
  camera.updateMatrixWorld();
  return camera;
}

interface Renderer {
  outputColorSpace: string;
  setDrawingBufferSize(width: number, height: number, pixelRatio: number): void;
  render(scene: Scene, camera: PerspectiveCamera): void;
}

export class CloudScene extends Scene {
  /** The settings of the materials for the points, and for a highlight's. */
  readonly dots: { size: number; sizeAttenuation: false };
  readonly marks: CloudScene["dots"] & { depthTest: false };
  private readonly camera = new PerspectiveCamera();
  private readonly ball: Mesh;
  private readonly frame: LineSegments;
  private readonly ruler: LineSegments;
  private drawnSize = "";

  constructor(
    private readonly renderer: Renderer,
    private readonly positions: Float32Array,
  ) {
    super();
    // The colours are sRGB already.
    renderer.outputColorSpace = LinearSRGBColorSpace;
    const size = dotSizeFor(positions.length / 3);
    this.dots = { size, sizeAttenuation: false };
    this.marks = { ...this.dots, size: size + 2, depthTest: false };
    const glass = new MeshBasicMaterial({ transparent: true, opacity: 0.2, depthTest: false });
    this.ball = new Mesh(new SphereGeometry(), glass);
    const wire = new LineBasicMaterial({ transparent: true, depthTest: false });
    this.frame = new LineSegments(new EdgesGeometry(new BoxGeometry()), wire);
    const ends = new BufferAttribute(new Float32Array(6), 3);
    this.ruler = new LineSegments(new BufferGeometry().setAttribute("position", ends), wire);
    this.ruler.frustumCulled = false;
    this.add(this.ball, this.frame, this.ruler);
  }

  /** Places the ball around a point, the frame around a box, and the ruler between two points. */
  place({ around, box, pair }: Highlight): void {
    const { ball, frame, ruler } = this;
    const ends = ruler.geometry.getAttribute("position") as BufferAttribute;
    pair?.forEach((point, end) =>
      ends.set(this.positions.subarray(3 * point, 3 * point + 3), 3 * end),
    );
    ends.needsUpdate = ruler.visible = pair !== undefined;
    [ball.visible, frame.visible] = [around !== undefined, box !== undefined];
    if (around) {
      ball.position.fromArray(this.positions, 3 * around.indices[0]);
      ball.scale.setScalar(around.radius);
    }
    if (box) {
      frame.position.fromArray(box[0].map((least, axis) => (least + box[1][axis]) / 2));
      frame.scale.fromArray(box[0].map((least, axis) => box[1][axis] - least));
    }
  }

  draw(shot: Shot): void {
    const { width, height, pixelRatio } = shot;
    const size = String([width, height, pixelRatio]);
    if (size !== this.drawnSize) this.renderer.setDrawingBufferSize(width, height, pixelRatio);
    this.drawnSize = size;
    this.renderer.render(this, aim(this.camera, shot));
  }
}
