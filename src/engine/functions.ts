// Every operation as a function on all cores, with its public types. Each names only its own
// kernels, so that a bundler can drop the rest.
import * as table from "./cpu-table.js";
import { Cpu } from "../cpu/runtime.js";
import type { Engine } from "./operations.js";

export type { LabelOptions } from "../ops/label/plan.js";
export const label: Engine["label"] = (...args) => table.label(new Cpu(), ...args) as never;

export type { RegionsOptions } from "../ops/regions/plan.js";
export const regions: Engine["regions"] = (...args) => table.regions(new Cpu(), ...args);

export type { MeasureOptions } from "../ops/measure/plan.js";
export const measure: Engine["measure"] = (...args) => table.measure(new Cpu(), ...args);

export type { FillHolesOptions } from "../ops/fill-holes/plan.js";
export const fillHoles: Engine["fillHoles"] = (...args) => table.fillHoles(new Cpu(), ...args);

export type { ClearBorderOptions } from "../ops/clear-border/plan.js";
export const clearBorder: Engine["clearBorder"] = (...args) =>
  table.clearBorder(new Cpu(), ...args);

export type { KeepLargestOptions } from "../ops/keep-largest/plan.js";
export const keepLargest: Engine["keepLargest"] = (...args) =>
  table.keepLargest(new Cpu(), ...args);

export type { Contacts, ContactsOptions } from "../ops/contacts/plan.js";
export const contacts: Engine["contacts"] = (...args) => table.contacts(new Cpu(), ...args);

export type { Overlaps, OverlapsOptions } from "../ops/overlaps/plan.js";
export const overlaps: Engine["overlaps"] = (...args) => table.overlaps(new Cpu(), ...args);

export type { RemoveSmallOptions } from "../ops/remove-small/plan.js";
export const removeSmall: Engine["removeSmall"] = (...args) =>
  table.removeSmall(new Cpu(), ...args);

export type { CompareMasksOptions, MaskComparison } from "../ops/compare-masks/plan.js";
export const compareMasks: Engine["compareMasks"] = (...args) =>
  table.compareMasks(new Cpu(), ...args);

export type { ThicknessOptions } from "../ops/thickness/plan.js";
export const thickness: Engine["thickness"] = (...args) => table.thickness(new Cpu(), ...args);

export type { Outlines, OutlinesOptions } from "../ops/outlines/plan.js";
export const outlines: Engine["outlines"] = (...args) => table.outlines(new Cpu(), ...args);

export const distanceTransform: Engine["distanceTransform"] = (...args) =>
  table.distanceTransform(new Cpu(), ...args);

export const squaredDistanceTransform: Engine["squaredDistanceTransform"] = (...args) =>
  table.squaredDistanceTransform(new Cpu(), ...args);

export type { Voronoi, VoronoiOptions } from "../ops/voronoi/plan.js";
export const voronoi: Engine["voronoi"] = (...args) => table.voronoi(new Cpu(), ...args);

export const signedDistance: Engine["signedDistance"] = (...args) =>
  table.signedDistance(new Cpu(), ...args);

export type { ExpandLabelsOptions } from "../ops/expand-labels/plan.js";
export const expandLabels: Engine["expandLabels"] = (...args) =>
  table.expandLabels(new Cpu(), ...args);

export type { SmoothOptions } from "../ops/smooth/plan.js";
export const smooth: Engine["smooth"] = (...args) => table.smooth(new Cpu(), ...args);

export type { SubtractBackgroundOptions } from "../ops/subtract-background/plan.js";
export const subtractBackground: Engine["subtractBackground"] = (...args) =>
  table.subtractBackground(new Cpu(), ...args);

// The plain `otsu` gives no promise, and is in `core`.
export type { OtsuOptions } from "../ops/otsu/plan.js";

export type { Extremes, ExtremesOptions } from "../ops/extremes/plan.js";
export const extremes: Engine["extremes"] = (...args) => table.extremes(new Cpu(), ...args);

export type { RelabelOptions } from "../ops/relabel/plan.js";
export const relabel: Engine["relabel"] = (...args) => table.relabel(new Cpu(), ...args);

export type { CombineOptions } from "../ops/combine/plan.js";
export const combine: Engine["combine"] = (...args) => table.combine(new Cpu(), ...args);

export type { CropOptions } from "../ops/crop/plan.js";
export const crop: Engine["crop"] = (...args) => table.crop(new Cpu(), ...args);

export type { FindThresholdOptions } from "../ops/find-threshold/plan.js";
export const findThreshold: Engine["findThreshold"] = (...args) =>
  table.findThreshold(new Cpu(), ...args);

export type { LocalThresholdOptions } from "../ops/local-threshold/plan.js";
export const localThreshold: Engine["localThreshold"] = (...args) =>
  table.localThreshold(new Cpu(), ...args);

export type { MedianOptions } from "../ops/median/plan.js";
export const median: Engine["median"] = (...args) => table.median(new Cpu(), ...args);

export type { PeaksOptions } from "../ops/peaks/plan.js";
export const peaks: Engine["peaks"] = (...args) => table.peaks(new Cpu(), ...args);

export type { WatershedOptions } from "../ops/watershed/plan.js";
export const watershed: Engine["watershed"] = (...args) => table.watershed(new Cpu(), ...args);

export type { SplitOptions } from "../ops/split/plan.js";
export const split: Engine["split"] = (...args) => table.split(new Cpu(), ...args);

export type { GrowOptions } from "../ops/grow/plan.js";
export const grow: Engine["grow"] = (...args) => table.grow(new Cpu(), ...args);

export type { Gaps, GapsOptions } from "../ops/gaps/plan.js";
export const gaps: Engine["gaps"] = (...args) => table.gaps(new Cpu(), ...args);

export type {
  MatchedObjects,
  MatchObjectsOptions,
  ObjectMatching,
} from "../ops/match-objects/plan.js";
export const matchObjects: Engine["matchObjects"] = (...args) =>
  table.matchObjects(new Cpu(), ...args);

export type { Tracking, TrackOptions, Tracks } from "../ops/track/plan.js";
export const track: Engine["track"] = (...args) => table.track(new Cpu(), ...args);

export type { GeodesicOptions } from "../ops/geodesic-distance/plan.js";
export const geodesicDistance: Engine["geodesicDistance"] = (...args) =>
  table.geodesicDistance(new Cpu(), ...args);

export type { MorphologyOptions } from "../ops/morphology/plan.js";
export const dilate: Engine["dilate"] = (...args) => table.dilate(new Cpu(), ...args);
export const erode: Engine["erode"] = (...args) => table.erode(new Cpu(), ...args);
export const opening: Engine["opening"] = (...args) => table.opening(new Cpu(), ...args);
export const closing: Engine["closing"] = (...args) => table.closing(new Cpu(), ...args);

export type { SkeletonizeOptions } from "../ops/skeletonize/plan.js";
export const skeletonize: Engine["skeletonize"] = (...args) =>
  table.skeletonize(new Cpu(), ...args) as never;

export type { Lines } from "../core/lines.js";
export type { Branches, BranchesOptions } from "../ops/branches/plan.js";
export const branches: Engine["branches"] = (...args) =>
  table.branches(new Cpu(), ...args) as never;

export type { Centerline, CenterlineOptions } from "../ops/centerline/plan.js";
export const centerline: Engine["centerline"] = (...args) => table.centerline(new Cpu(), ...args);

export const buildOctree: Engine["buildOctree"] = (...args) =>
  table.buildOctree(new Cpu(), ...args);
export const loadOctree: Engine["loadOctree"] = (...args) => table.loadOctree(new Cpu(), ...args);

export type { Mesh, MeshParts } from "../core/mesh.js";
export type { IsosurfaceOptions, Surface } from "../ops/isosurface/plan.js";
export const isosurface: Engine["isosurface"] = (...args) => table.isosurface(new Cpu(), ...args);

export type { LabelSurfaces, MeshLabelsOptions } from "../ops/mesh-labels/plan.js";
export const meshLabels: Engine["meshLabels"] = (...args) => table.meshLabels(new Cpu(), ...args);

export type {
  ClosestOptions,
  MeshHit,
  MeshHits,
  MeshTree,
  RaycastOptions,
  Rays,
} from "../mesh/tree.js";
export const buildMeshTree: Engine["buildMeshTree"] = (...args) =>
  table.buildMeshTree(new Cpu(), ...args);

export type { VoxelizeOptions, VoxelMeta, Voxels } from "../ops/voxelize/plan.js";
export const voxelize: Engine["voxelize"] = (...args) => table.voxelize(new Cpu(), ...args);

export type { ClusterOptions } from "../ops/cluster/plan.js";
export const cluster: Engine["cluster"] = (...args) => table.cluster(new Cpu(), ...args);

export type { Normals, NormalsOptions } from "../ops/normals/plan.js";
export const normals: Engine["normals"] = (...args) => table.normals(new Cpu(), ...args);

export type { OutliersOptions } from "../ops/outliers/plan.js";
export const outliers: Engine["outliers"] = (...args) => table.outliers(new Cpu(), ...args);

export type { Downsampled, DownsampleOptions } from "../ops/downsample/plan.js";
export const downsample: Engine["downsample"] = (...args) => table.downsample(new Cpu(), ...args);

export type { Raster, RasterizeOptions, RasterMeta } from "../ops/rasterize/plan.js";
export const rasterize: Engine["rasterize"] = (...args) => table.rasterize(new Cpu(), ...args);

export type { Ground, GroundOptions } from "../ops/ground/plan.js";
export const ground: Engine["ground"] = (...args) => table.ground(new Cpu(), ...args);

export type { FitPlaneOptions, FittedPlane, Plane } from "../ops/fit-plane/plan.js";
export const fitPlane: Engine["fitPlane"] = (...args) => table.fitPlane(new Cpu(), ...args);

export type { FitPlanesOptions, FittedPlanes } from "../ops/fit-planes/plan.js";
export const fitPlanes: Engine["fitPlanes"] = (...args) => table.fitPlanes(new Cpu(), ...args);

export type { FootprintsOptions } from "../ops/footprints/plan.js";
export const footprints: Engine["footprints"] = (...args) => table.footprints(new Cpu(), ...args);

export type { CloudComparison } from "../ops/compare-clouds/plan.js";
export const compareClouds: Engine["compareClouds"] = (...args) =>
  table.compareClouds(new Cpu(), ...args);

export type { Alignment, AlignOptions, Doubt } from "../ops/align/plan.js";
export const align: Engine["align"] = (...args) => table.align(new Cpu(), ...args);

export type { Change, ChangeOptions } from "../ops/change/plan.js";
export const change: Engine["change"] = (...args) => table.change(new Cpu(), ...args);
