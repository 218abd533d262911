// A camera that orbits a cloud, with z up. Positions are relative to the cloud's centre.
import { PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { FIELD_OF_VIEW } from "../../cloud-scene.js";
import type { Shot } from "../../protocol.js";
import { steer, type Steering } from "../stage.js";
import { coalesce } from "../state/work.js";

const FIRST_DIRECTION = new Vector3(0.35, -1, 0.85).normalize();
const TURN_RADIANS = Math.PI / 24;
const HALF_HEIGHT = Math.tan((FIELD_OF_VIEW * Math.PI) / 360);

/** Where the camera is, and what it orbits. */
export interface Pose {
  position: Vector3;
  target: Vector3;
}

/** Places are in CSS pixels of the shot. */
export interface OrbitHost {
  /** Is told the pixels in a unit of length, at the depth of the target. */
  draw(shot: Shot, scale: number): unknown;
  pick(shot: Shot, place: number[]): void;
  point(at?: { shot: Shot; place: number[] }): void;
}

export class OrbitView implements Steering {
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly controls: OrbitControls;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    /** The radius of the ball that "Fit" shows. */
    public extent: number,
    private readonly host: OrbitHost,
    private readonly signal: AbortSignal,
    pose?: Pose,
  ) {
    this.camera.up.set(0, 0, 1);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.zoomToCursor = true;
    this.controls.addEventListener("change", () => void this.draw());
    signal.addEventListener("abort", () => this.controls.dispose());
    steer(canvas, signal, this);
    this.resize();
    if (pose) this.stand(pose);
    else this.fit();
  }

  get pose(): Pose {
    return { position: this.camera.position, target: this.controls.target };
  }

  private stand({ position, target }: Pose): void {
    this.camera.position.copy(position);
    this.controls.target.copy(target);
    this.controls.update();
  }

  private shot(): Shot {
    const { camera, canvas } = this;
    const distance = this.controls.getDistance();
    const depths = { near: distance / 200, far: distance + 20 * this.extent };
    Object.assign(camera, depths).updateProjectionMatrix();
    const place = { position: camera.position.toArray(), quaternion: camera.quaternion.toArray() };
    const { clientWidth: width, clientHeight: height } = canvas;
    return { ...place, ...depths, width, height, pixelRatio: devicePixelRatio };
  }

  readonly draw = coalesce(async () => {
    await new Promise(requestAnimationFrame);
    const shot = this.shot();
    if (this.signal.aborted || shot.width * shot.height === 0) return;
    await this.host.draw(shot, shot.height / (2 * HALF_HEIGHT * this.controls.getDistance()));
  });

  /** Orbits around a ball that fills the picture, seen from that direction. */
  private frame(target: Vector3, radius: number, direction: Vector3): void {
    const distance = radius / (HALF_HEIGHT * Math.min(1, this.camera.aspect));
    this.stand({ target, position: direction.clone().setLength(distance).add(target) });
  }

  /** Shows a box with its surroundings. */
  reveal(box: number[][]): void {
    const [least, greatest] = box.map((corner) => new Vector3(...corner));
    const radius = Math.min(1.1 * this.extent, 2 * least.distanceTo(greatest));
    const direction = this.camera.position.clone().sub(this.controls.target);
    this.frame(least.lerp(greatest, 0.5), radius, direction);
  }

  fit(): void {
    this.frame(new Vector3(), 1.1 * this.extent, FIRST_DIRECTION);
  }

  resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    this.camera.aspect = clientWidth / clientHeight || 1;
    void this.draw();
  }

  zoom(factor: number): void {
    this.controls.dollyIn(1 / factor);
  }

  move(right: number, down: number): void {
    this.controls.rotateLeft(-right * TURN_RADIANS);
    this.controls.rotateUp(-down * TURN_RADIANS);
  }

  pick(x: number, y: number): void {
    this.host.pick(this.shot(), [x, y]);
  }

  point(place?: [number, number]): void {
    this.host.point(place && { shot: this.shot(), place });
  }
}
