/// <reference lib="esnext.disposable" preserve="true" />
import type { EngineInfo } from "../core/engine.js";
import type { Host } from "../core/places.js";
import type { AlignOperation } from "../ops/align/plan.js";
import type { BranchesOperation } from "../ops/branches/plan.js";
import type { CenterlineOperation } from "../ops/centerline/plan.js";
import type { ChangeOperation } from "../ops/change/plan.js";
import type { ClearBorderOperation } from "../ops/clear-border/plan.js";
import type { ClusterOperation } from "../ops/cluster/plan.js";
import type { CombineOperation } from "../ops/combine/plan.js";
import type { CompareCloudsOperation } from "../ops/compare-clouds/plan.js";
import type { CompareMasksOperation } from "../ops/compare-masks/plan.js";
import type { ContactsOperation } from "../ops/contacts/plan.js";
import type { CropOperation } from "../ops/crop/plan.js";
import type { DistanceTransformOperation } from "../ops/distance-transform/plan.js";
import type { DownsampleOperation } from "../ops/downsample/plan.js";
import type { ExpandLabelsOperation } from "../ops/expand-labels/plan.js";
import type { ExtremesOperation } from "../ops/extremes/plan.js";
import type { FillHolesOperation } from "../ops/fill-holes/plan.js";
import type { FindThresholdOperation } from "../ops/find-threshold/plan.js";
import type { FitPlaneOperation } from "../ops/fit-plane/plan.js";
import type { FitPlanesOperation } from "../ops/fit-planes/plan.js";
import type { FootprintsOperation } from "../ops/footprints/plan.js";
import type { GapsOperation } from "../ops/gaps/plan.js";
import type { GeodesicDistanceOperation } from "../ops/geodesic-distance/plan.js";
import type { GroundOperation } from "../ops/ground/plan.js";
import type { GrowOperation } from "../ops/grow/plan.js";
import type { IsosurfaceOperation } from "../ops/isosurface/plan.js";
import type { KeepLargestOperation } from "../ops/keep-largest/plan.js";
import type { LabelOperation } from "../ops/label/plan.js";
import type { LocalThresholdOperation } from "../ops/local-threshold/plan.js";
import type { MatchObjectsOperation } from "../ops/match-objects/plan.js";
import type { MeasureOperation } from "../ops/measure/plan.js";
import type { MedianOperation } from "../ops/median/plan.js";
import type { MeshLabelsOperation } from "../ops/mesh-labels/plan.js";
import type { MeshTreeOperation } from "../ops/mesh-tree/plan.js";
import type { MorphologyOperations } from "../ops/morphology/plan.js";
import type { NormalsOperation } from "../ops/normals/plan.js";
import type { OctreeOperations } from "../ops/octree/plan.js";
import type { OtsuOperation } from "../ops/otsu/plan.js";
import type { OutliersOperation } from "../ops/outliers/plan.js";
import type { OutlinesOperation } from "../ops/outlines/plan.js";
import type { OverlapsOperation } from "../ops/overlaps/plan.js";
import type { PeaksOperation } from "../ops/peaks/plan.js";
import type { RasterizeOperation } from "../ops/rasterize/plan.js";
import type { RegionsOperation } from "../ops/regions/plan.js";
import type { RelabelOperation } from "../ops/relabel/plan.js";
import type { RemoveSmallOperation } from "../ops/remove-small/plan.js";
import type { SignedDistanceOperation } from "../ops/signed-distance/plan.js";
import type { SkeletonizeOperation } from "../ops/skeletonize/plan.js";
import type { SmoothOperation } from "../ops/smooth/plan.js";
import type { SplitOperation } from "../ops/split/plan.js";
import type { SquaredDistanceTransformOperation } from "../ops/squared-distance-transform/plan.js";
import type { SubtractBackgroundOperation } from "../ops/subtract-background/plan.js";
import type { ThicknessOperation } from "../ops/thickness/plan.js";
import type { TrackOperation } from "../ops/track/plan.js";
import type { VoronoiOperation } from "../ops/voronoi/plan.js";
import type { VoxelizeOperation } from "../ops/voxelize/plan.js";
import type { WatershedOperation } from "../ops/watershed/plan.js";

/** Every public operation, for data in the place `P`. */
export interface Operations<P>
  extends
    LabelOperation<P>,
    RegionsOperation<P>,
    MeasureOperation<P>,
    FillHolesOperation<P>,
    ClearBorderOperation<P>,
    KeepLargestOperation<P>,
    ContactsOperation<P>,
    OverlapsOperation<P>,
    RemoveSmallOperation<P>,
    CompareMasksOperation<P>,
    ThicknessOperation<P>,
    OutlinesOperation<P>,
    DistanceTransformOperation<P>,
    SquaredDistanceTransformOperation<P>,
    VoronoiOperation<P>,
    SignedDistanceOperation<P>,
    ExpandLabelsOperation<P>,
    SmoothOperation<P>,
    SubtractBackgroundOperation<P>,
    OtsuOperation<P>,
    ExtremesOperation<P>,
    RelabelOperation<P>,
    CombineOperation<P>,
    CropOperation<P>,
    FindThresholdOperation<P>,
    LocalThresholdOperation<P>,
    MedianOperation<P>,
    PeaksOperation<P>,
    WatershedOperation<P>,
    SplitOperation<P>,
    GrowOperation<P>,
    GapsOperation<P>,
    MatchObjectsOperation<P>,
    TrackOperation<P>,
    GeodesicDistanceOperation<P>,
    MorphologyOperations<P>,
    SkeletonizeOperation<P>,
    BranchesOperation<P>,
    CenterlineOperation<P>,
    OctreeOperations<P>,
    IsosurfaceOperation<P>,
    MeshLabelsOperation<P>,
    MeshTreeOperation<P>,
    VoxelizeOperation<P>,
    ClusterOperation<P>,
    NormalsOperation<P>,
    OutliersOperation<P>,
    DownsampleOperation<P>,
    RasterizeOperation<P>,
    GroundOperation<P>,
    FitPlaneOperation<P>,
    FitPlanesOperation<P>,
    FootprintsOperation<P>,
    AlignOperation<P>,
    ChangeOperation<P>,
    CompareCloudsOperation<P> {}

/** Every operation, on one back end. All engines give the same answers. */
export interface Engine extends Operations<Host>, Disposable {
  readonly info: EngineInfo;
  /** Frees the engine's threads and memory. Later calls are refused. */
  dispose(): void;
}

/** An engine's code: each operation as a function that first takes what it is called on. */
export type OperationTable<Caller, P> = {
  [Name in keyof Operations<P>]: (
    caller: Caller,
    ...args: Parameters<Operations<P>[Name]>
  ) => ReturnType<Operations<P>[Name]>;
};
