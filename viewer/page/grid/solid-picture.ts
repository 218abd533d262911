// Shows a volume's surfaces or branches in 3D. It is loaded with the first such view.
import { BufferAttribute, BufferGeometry, Box3, DirectionalLight, HemisphereLight } from "three";
import { LinearSRGBColorSpace, LineBasicMaterial, LineSegments, Mesh } from "three";
import { MeshLambertMaterial, PerspectiveCamera, Raycaster, Scene, Vector2, Vector3 } from "three";
import { aim } from "../../cloud-scene.js";
import { halved, labelColor } from "../../palettes.js";
import type { Shot, Solid } from "../../protocol.js";
import { createRenderer } from "../cloud/drawing.js";
import { OrbitView } from "../cloud/orbit-view.js";
import { unitOf } from "../nouns.js";
import { showScaleBar } from "../overlays.js";
import { createCanvas } from "../stage.js";
import { grid } from "../state/file.js";
import { result } from "../state/result.js";
import { choose, revealed, selected } from "../state/selection.js";
import { keepUp } from "../state/work.js";

/** How near to a line a click must be, as a share of the volume's size. */
const LINE_REACH = 0.01;

function objectFor({ positions, indices, areLines }: Solid): Mesh | LineSegments {
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(indices, 1));
  if (areLines) return new LineSegments(geometry, new LineBasicMaterial({ vertexColors: true }));
  geometry.computeVertexNormals();
  return new Mesh(geometry, new MeshLambertMaterial({ vertexColors: true }));
}

/** The box of one label's vertices, or with 0 of all. */
function boxOf({ positions, labels }: Solid, label: number): Box3 {
  const [box, vertex] = [new Box3(), new Vector3()];
  labels.forEach(
    (own, at) =>
      (own === label || !label) && box.expandByPoint(vertex.fromArray(positions, 3 * at)),
  );
  return box;
}

export function mountSolid(signal: AbortSignal): void {
  const canvas = createCanvas();
  const renderer = createRenderer(canvas, signal);
  renderer.outputColorSpace = LinearSRGBColorSpace;
  const [scene, camera, lamp] = [
    new Scene(),
    new PerspectiveCamera(),
    new DirectionalLight("white", 2),
  ];
  scene.add(lamp, new HemisphereLight("white", "gray", 1.2));
  const { facts } = grid.peek()!;
  const extent =
    Math.hypot(...facts.shape.map((size, axis) => size * (facts.spacing?.[axis] ?? 1))) / 2;
  let shown: { solid: Solid; object: Mesh | LineSegments } | undefined;

  function draw(shot: Shot, scale: number): void {
    showScaleBar(scale, unitOf(facts));
    renderer.setDrawingBufferSize(shot.width, shot.height, shot.pixelRatio);
    lamp.position.set(-0.4, 0.5, 1).applyQuaternion(aim(camera, shot).quaternion);
    renderer.render(scene, camera);
  }
  function pick(shot: Shot, [x, y]: number[]): void {
    const caster = new Raycaster();
    caster.params.Line.threshold = LINE_REACH * extent;
    caster.setFromCamera(
      new Vector2((2 * x) / shot.width - 1, 1 - (2 * y) / shot.height),
      aim(camera, shot),
    );
    const [hit] = shown ? caster.intersectObject(shown.object) : [];
    choose(hit ? shown!.solid.labels[hit.face?.a ?? shown!.solid.indices[hit.index!]] : 0);
  }
  const view = new OrbitView(canvas, extent, { draw, pick, point: () => {} }, signal);

  /** The first objects that are shown fix the middle, so that the picture stays put while the settings change. */
  let centre: Vector3 | undefined;
  let painted: unknown;
  const stop = keepUp(
    () => ({ of: result.value, label: selected.value }),
    async ({ of, label }) => {
      if (of !== painted) {
        const solid = await (of && grid.peek()?.ask((session) => session.solid()));
        shown?.object.removeFromParent().geometry.dispose();
        [painted, shown] = [
          of,
          solid?.indices.length ? { solid, object: objectFor(solid) } : undefined,
        ];
      }
      if (shown) {
        const { solid, object } = shown;
        if (!centre) {
          const box = boxOf(solid, 0);
          centre = box.getCenter(new Vector3());
          view.extent = Math.max(extent / 10, centre.distanceTo(box.max));
          view.fit();
        }
        const colors = solid.labels.map((own) =>
          label && own !== label ? halved(halved(labelColor(own))) : labelColor(own),
        );
        object.geometry.dispose();
        object.geometry.setAttribute(
          "color",
          new BufferAttribute(new Uint8Array(colors.buffer), 4, true),
        );
        object.position.copy(centre).negate();
        scene.add(object);
      }
      await view.draw();
    },
  );
  revealed.value = undefined;
  const stopRevealing = revealed.subscribe((row) => {
    const box = row && shown && boxOf(shown.solid, row.label).translate(shown.object.position);
    if (box && !box.isEmpty()) view.reveal([box.min.toArray(), box.max.toArray()]);
  });
  signal.addEventListener("abort", () => (stop(), stopRevealing()));
}
