// What the two ways to draw a cloud share: all but the points themselves.
import { LinearSRGBColorSpace, Mesh, MeshBasicMaterial, PerspectiveCamera } from "three";
import { Scene, SphereGeometry } from "three";
import type { Highlight, Shot } from "./protocol.js";

export const FIELD_OF_VIEW = 35;

interface Renderer {
  outputColorSpace: string;
  setDrawingBufferSize(width: number, height: number, pixelRatio: number): void;
  render(scene: Scene, camera: PerspectiveCamera): void;
}

export class CloudScene extends Scene {
  /** The settings of the materials for the points, and for a highlight's. */
  readonly dots: { size: number; sizeAttenuation: false };
  readonly marks: CloudScene["dots"] & { depthTest: false };
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly ball: Mesh;
  private drawnSize = "";

  constructor(
    private readonly renderer: Renderer,
    private readonly positions: Float32Array,
  ) {
    super();
    // The colours are sRGB already.
    renderer.outputColorSpace = LinearSRGBColorSpace;
    const size = Math.max(1, Math.min(6, Math.round(600 / Math.sqrt(positions.length / 3))));
    this.dots = { size, sizeAttenuation: false };
    this.marks = { ...this.dots, size: size + 2, depthTest: false };
    const glass = new MeshBasicMaterial({ transparent: true, opacity: 0.2, depthTest: false });
    this.ball = new Mesh(new SphereGeometry(), glass);
    this.add(this.ball);
  }

  placeBall(highlight: Highlight | undefined): void {
    this.ball.visible = highlight !== undefined;
    if (!highlight) return;
    this.ball.position.fromArray(this.positions, 3 * highlight.indices[0]);
    this.ball.scale.setScalar(highlight.radius);
  }

  draw({ position, quaternion, near, far, width, height, pixelRatio }: Shot): void {
    const { camera, renderer } = this;
    const size = String([width, height, pixelRatio]);
    if (size !== this.drawnSize) renderer.setDrawingBufferSize(width, height, pixelRatio);
    this.drawnSize = size;
    camera.position.fromArray(position);
    camera.quaternion.fromArray(quaternion);
    Object.assign(camera, { near, far, aspect: width / height }).updateProjectionMatrix();
    renderer.render(this, camera);
  }
}
