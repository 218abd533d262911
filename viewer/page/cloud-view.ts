// A cloud in an orbit view, with z up. Positions are relative to the cloud's centre.
import {
  BufferAttribute,
  BufferGeometry,
  LinearSRGBColorSpace,
  Mesh,
  MeshBasicMaterial,
  PerspectiveCamera,
  Points,
  PointsMaterial,
  Scene,
  Sphere,
  SphereGeometry,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { CloudFacts } from "../protocol.js";
import { createCanvas, steer, type Steering } from "./stage.js";

const FIELD_OF_VIEW = 35;
const FIRST_DIRECTION = new Vector3(0.35, -1, 0.85).normalize();
const PICK_PIXELS = 6;
const TURN_RADIANS = Math.PI / 24;

function createRenderer(canvas: HTMLCanvasElement): WebGLRenderer {
  try {
    return new WebGLRenderer({ canvas, alpha: true });
  } catch {
    throw new Error(
      "this browser has no WebGL 2 to draw a cloud with: turn on its graphics acceleration",
    );
  }
}

export class CloudView implements Steering {
  private readonly canvas = createCanvas();
  private readonly renderer = createRenderer(this.canvas);
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly controls: OrbitControls;
  private readonly scene = new Scene();
  private readonly cloud: Points;
  private readonly neighbors: Points;
  private readonly ball: Mesh;
  private frame = 0;

  constructor(
    private readonly positions: Float32Array,
    private readonly facts: CloudFacts,
    private readonly onPick: (point: number | undefined) => void,
    signal: AbortSignal,
  ) {
    // The colours are sRGB already.
    this.renderer.outputColorSpace = LinearSRGBColorSpace;
    this.camera.up.set(0, 0, 1);
    this.controls = new OrbitControls(this.camera, this.canvas);
    this.controls.zoomToCursor = true;
    this.controls.addEventListener("change", () => this.draw());

    const size = Math.max(1, Math.min(6, Math.round(600 / Math.sqrt(facts.size))));
    const dots = { size, sizeAttenuation: false };
    this.cloud = this.addPoints(new PointsMaterial({ ...dots, vertexColors: true }));
    this.cloud.geometry.setAttribute(
      "color",
      new BufferAttribute(new Uint8Array(4 * facts.size), 4, true),
    );
    this.neighbors = this.addPoints(
      new PointsMaterial({ ...dots, size: size + 2, depthTest: false }),
    );
    this.neighbors.renderOrder = 1;
    const glass = new MeshBasicMaterial({ transparent: true, opacity: 0.2, depthTest: false });
    this.ball = new Mesh(new SphereGeometry(), glass);
    this.scene.add(this.ball);
    this.hideNeighbors();

    steer(this.canvas, signal, this);
    this.resize();
    this.fit();
    signal.addEventListener("abort", () => {
      cancelAnimationFrame(this.frame);
      this.controls.dispose();
      this.renderer.dispose();
      this.renderer.forceContextLoss();
    });
  }

  private addPoints(material: PointsMaterial): Points {
    const geometry = new BufferGeometry();
    const position =
      this.cloud?.geometry.attributes.position ?? new BufferAttribute(this.positions, 3);
    geometry.setAttribute("position", position);
    // three.js would work this out from the points, some of which may be NaN.
    geometry.boundingSphere = new Sphere(new Vector3(), Infinity);
    const points = new Points(geometry, material);
    this.scene.add(points);
    return points;
  }

  private draw(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      const distance = this.controls.getDistance();
      Object.assign(this.camera, { near: distance / 200, far: distance + 20 * this.facts.reach });
      this.camera.updateProjectionMatrix();
      this.renderer.render(this.scene, this.camera);
    });
  }

  setColors(rgba: Uint8Array): void {
    const colors = this.cloud.geometry.attributes.color as BufferAttribute;
    colors.set(rgba).needsUpdate = true;
    this.draw();
  }

  showNeighbors(point: number, indices: Int32Array, radius: number): void {
    const index = new Uint32Array(indices.length + 1).fill(point);
    index.set(indices);
    this.neighbors.geometry.setIndex(new BufferAttribute(index, 1));
    this.ball.position.fromArray(this.positions, 3 * point);
    this.ball.scale.setScalar(radius);
    this.neighbors.visible = this.ball.visible = true;
    this.draw();
  }

  hideNeighbors(): void {
    this.neighbors.visible = this.ball.visible = false;
    this.draw();
  }

  /** Orbits around this place from now on. */
  lookAt(place: number[]): void {
    const shift = new Vector3(...place).sub(this.controls.target);
    this.controls.target.add(shift);
    this.camera.position.add(shift);
    this.controls.update();
  }

  fit(): void {
    const halfSide = Math.tan((FIELD_OF_VIEW * Math.PI) / 360) * Math.min(1, this.camera.aspect);
    this.controls.target.set(0, 0, 0);
    this.camera.position.copy(FIRST_DIRECTION).multiplyScalar((1.1 * this.facts.reach) / halfSide);
    this.controls.update();
  }

  resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, devicePixelRatio);
    this.camera.aspect = clientWidth / clientHeight;
    this.draw();
  }

  zoom(factor: number): void {
    this.controls.dollyIn(1 / factor);
  }

  move(right: number, down: number): void {
    this.controls.rotateLeft(-right * TURN_RADIANS);
    this.controls.rotateUp(-down * TURN_RADIANS);
  }

  /** Of the points that are drawn near the pixel, the one in front. */
  pick(x: number, y: number): void {
    const { positions, camera, canvas } = this;
    camera.updateMatrixWorld();
    const toScreen = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
    const [halfWidth, halfHeight] = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    const place = new Vector3();
    let picked: number | undefined;
    for (let point = 0, front = 1; point < this.facts.size; point++) {
      place.fromArray(positions, 3 * point).applyMatrix4(toScreen);
      const [dx, dy] = [(1 + place.x) * halfWidth - x, (1 - place.y) * halfHeight - y];
      if (dx * dx + dy * dy <= PICK_PIXELS ** 2 && place.z > -1 && place.z < front) {
        [picked, front] = [point, place.z];
      }
    }
    this.onPick(picked);
  }
}
