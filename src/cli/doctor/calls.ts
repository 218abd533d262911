// A call of every operation, on made-up inputs that span many workgroups, where races would show.
import type { Engine, Grid, Octree } from "vicinal";

/** A number from 0 up to 1 that is the same on every machine. */
function noiseAt(index: number): number {
  const mixed = Math.imul(index ^ (index >>> 15), 0x7feb352d);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x846ca68b) >>> 8) / 2 ** 24;
}

/** Round blobs that touch, with noise: values up to about 1,000. */
function blobs(shape: number[], phase: number): Grid<Uint16Array> {
  const [height, width] = shape.slice(-2);
  const data = new Uint16Array(shape.reduce((cells, side) => cells * side)).map((_, cell) => {
    const [x, y, z] = [
      cell % width,
      Math.floor(cell / width) % height,
      Math.floor(cell / width / height),
    ];
    const waves =
      Math.sin(x / 5 + Math.sin(y / 17)) + Math.sin(y / 7 + phase) + Math.cos(z / 4 + x / 23);
    return 450 + 140 * waves + 120 * noiseAt(cell);
  });
  return { data, shape, spacing: [1.7, 0.5, 0.7].slice(-shape.length) };
}

/** Rolling ground of 100 by 100, above which every ninth point floats. */
function terrain(size: number, shift: number): Float32Array {
  const points = new Float32Array(3 * size);
  for (let at = 0; at < points.length; at += 3) {
    const [x, y, lift] = [0, 1, 2].map((axis) => noiseAt(at + axis + size));
    const z = Math.sin(9 * x) * Math.cos(7 * y) + (at % 27 === 0 ? 3 + 5 * lift : 0.02 * lift);
    points.set([100 * x + shift, 100 * y, z], at);
  }
  return points;
}

export type Call = (engine: Engine) => Promise<unknown>;

async function onTree(
  opening: Promise<Octree>,
  use: (tree: Octree) => Promise<unknown>,
): Promise<unknown> {
  const tree = await opening;
  return use(tree).finally(() => tree.dispose());
}

export function everyCall(): Record<string, Call> {
  const [image, volume] = [blobs([601, 803], 0), blobs([47, 90, 111], 0)];
  const classesOf = (grid: Grid<Uint16Array>): Grid => ({
    ...grid,
    data: grid.data.map((value) => Math.max((value >> 7) - 3, 0)),
  });
  const [classes, others] = [image, blobs([601, 803], 0.4)].map(classesOf);
  const layers = classesOf(volume);
  const seeds = {
    ...image,
    data: image.data.map((_, cell) => (cell % 4999 === 0 ? cell / 4999 : 0)),
  };
  const [cloud, moved] = [terrain(60_000, 0), terrain(20_000, 0.3)];
  const surface = cloud.filter((_, at) => at % 27 > 2);
  // Its normals are exact, so no point lies in a cylinder on one engine alone.
  const floor = moved.map((value, at) => (at % 3 === 2 ? 0 : value));
  const mask = { threshold: 560 };
  const onBoth =
    (
      call: (engine: Engine, grid: Grid) => Promise<unknown>,
      grids: Grid[] = [image, volume],
    ): Call =>
    (engine) =>
      Promise.all(grids.map((grid) => call(engine, grid)));
  const ofLabels = [classes, layers];
  return {
    label: onBoth((engine, grid) => engine.label(grid, mask)),
    regions: onBoth((engine, grid) => engine.regions(grid, { ...mask, intensity: grid })),
    measure: onBoth((engine, grid) => engine.measure(grid, { shapes: true }), ofLabels),
    fillHoles: (engine) => engine.fillHoles(image, mask),
    clearBorder: (engine) => engine.clearBorder(image, mask),
    keepLargest: (engine) => engine.keepLargest(image, { ...mask, count: 5 }),
    removeSmall: (engine) => engine.removeSmall(classes, { minSize: 9 }),
    contacts: onBoth((engine, grid) => engine.contacts(grid, { throats: true }), ofLabels),
    overlaps: (engine) => engine.overlaps(classes, others),
    compareMasks: (engine) => engine.compareMasks(classes, others),
    gaps: onBoth((engine, grid) => engine.gaps(grid), [seeds, layers]),
    grow: (engine) => engine.grow(seeds, { within: classes, along: image, distance: 30 }),
    matchObjects: (engine) => engine.matchObjects(classes, others, { dilation: 1 }),
    track: (engine) => engine.track([classes, seeds, others], { maxDistance: 20 }),
    thickness: onBoth((engine, grid) => engine.thickness(grid, mask)),
    outlines: (engine) => engine.outlines(classes),
    distanceTransform: onBoth((engine, grid) => engine.distanceTransform(grid, mask)),
    squaredDistanceTransform: (engine) =>
      engine.squaredDistanceTransform(image, { ...mask, spacing: [2, 1] }),
    voronoi: (engine) => engine.voronoi(image, mask),
    signedDistance: (engine) => engine.signedDistance(image, { ...mask, periodic: true }),
    expandLabels: (engine) => engine.expandLabels(seeds, { distance: 12 }),
    skeletonize: onBoth((engine, grid) => engine.skeletonize(grid, mask)),
    branches: async (engine) => engine.branches(await engine.skeletonize(image, mask)),
    centerline: onBoth((engine, grid) => engine.centerline(grid, { threshold: 720 })),
    dilate: (engine) => engine.dilate(image, { ...mask, radius: 2 }),
    erode: (engine) => engine.erode(image, { ...mask, radius: 2 }),
    opening: (engine) => engine.opening(image, { ...mask, radius: 2 }),
    closing: (engine) => engine.closing(image, { ...mask, radius: 2 }),
    smooth: onBoth((engine, grid) => engine.smooth(grid, { sigma: 2 })),
    subtractBackground: (engine) => engine.subtractBackground(image, { radius: 9 }),
    otsu: (engine) => engine.otsu(image),
    extremes: (engine) => engine.extremes(image, mask),
    relabel: onBoth(
      (engine, grid) => engine.relabel(grid, { keep: [1, 2], map: [[2, 900]] }),
      ofLabels,
    ),
    combine: (engine) => engine.combine(image, classes),
    crop: (engine) =>
      engine.crop(volume, {
        box: [
          [3, 40],
          [11, Infinity],
          [5, 98],
        ],
      }),
    findThreshold: (engine) => engine.findThreshold(image, { method: "li" }),
    localThreshold: (engine) => engine.localThreshold(image, { sigma: 6, offset: 5 }),
    median: (engine) =>
      Promise.all([
        engine.median(image, { radius: 2 }),
        engine.median(image, { radius: 5 }),
        engine.median(volume, { radius: 1 }),
      ]),
    peaks: (engine) => engine.peaks(image, { prominence: 150 }),
    watershed: (engine) => engine.watershed(image, seeds),
    split: onBoth((engine, grid) => engine.split(grid, mask)),
    geodesicDistance: (engine) => engine.geodesicDistance(image, { threshold: 420, from: seeds }),
    buildOctree: (engine) =>
      onTree(engine.buildOctree(cloud), (tree) =>
        Promise.all([
          tree.nearest("self", { k: 16 }),
          tree.within(moved, { radius: 1 }),
          tree.count(moved, { radius: 5 }),
          tree.inBox([10, 20, -5, 40, 30, 5]),
        ]),
      ),
    loadOctree: async (engine) => {
      const bytes = await onTree(
        engine.buildOctree(Float64Array.from(moved, (at) => at + 5e5)),
        (tree) => tree.toBytes(),
      );
      return onTree(engine.loadOctree(bytes as Uint8Array), (tree) =>
        tree.nearest("self", { k: 4 }),
      );
    },
    isosurface: (engine) => engine.isosurface(volume, { level: 560, smooth: 2 }),
    meshLabels: (engine) => engine.meshLabels(layers),
    buildMeshTree: async (engine) => {
      const tree = await engine.buildMeshTree(await engine.isosurface(volume, { level: 560 }));
      return tree.contains(cloud).finally(() => tree.dispose());
    },
    voxelize: (engine) => engine.voxelize(cloud, { voxelSize: 2 }),
    cluster: (engine) => engine.cluster(cloud, { radius: 0.6, minPoints: 4 }),
    normals: (engine) => engine.normals(surface, { k: 16 }),
    outliers: (engine) => engine.outliers(cloud, { radius: 0.7, minNeighbors: 2 }),
    downsample: (engine) => engine.downsample(cloud, { voxelSize: 2 }),
    compareClouds: (engine) => engine.compareClouds(cloud, moved),
    rasterize: (engine) => engine.rasterize(cloud, { cellSize: 0.5, take: "max", fill: "idw" }),
    ground: async (engine) => {
      const found = await engine.ground(cloud);
      return [found, await engine.ground(cloud, { isGround: found.isGround })];
    },
    fitPlanes: (engine) => engine.fitPlanes(cloud, { distance: 0.3, count: 3, trials: 500 }),
    footprints: async (engine) =>
      engine.footprints(await engine.cluster(moved, { radius: 0.9 }), moved, { radius: 0.9 }),
    align: (engine) => engine.align(moved, cloud),
    change: (engine) =>
      engine.change(floor, cloud, {
        cores: floor.subarray(0, 6000),
        normalRadius: 2,
        radius: 1.5,
        maxDepth: 2,
      }),
    fitPlane: (engine) => engine.fitPlane(cloud, { distance: 0.3 }),
  };
}
