"""Times PDAL, Open3D and SciPy for surveys.js. Takes a job and its files, and prints [who, milliseconds, notes] rows."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from timing import timed

PDAL = Path(sys.executable).with_name("pdal")

if sys.argv[1] != "idw":
    import open3d

    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    registration = open3d.pipelines.registration


def run_pdal(*stages):
    command = [PDAL, "pipeline", "--stdin", "--nostream"]
    return timed(lambda: subprocess.run(command, input=json.dumps(stages), text=True, check=True), 1)[0]


def cloud_in(path):
    return open3d.geometry.PointCloud(open3d.utility.Vector3dVector(np.load(path).astype("float64")))


def ground(path):
    nowhere = {"type": "writers.null"}
    filtering = run_pdal(path, {"type": "filters.smrf"}, nowhere) - run_pdal(path, nowhere)
    return [["PDAL smrf", filtering, "without reading"]]


def whole_file(path):
    """PDAL has no hag without a classified ground, and hag_nn is its fastest that needs no raster."""
    clustering = {"type": "filters.cluster", "tolerance": 1, "min_points": 30, "where": "HeightAboveGround > 2"}
    output = {"filename": path + ".out.laz", "minor_version": 4, "extra_dims": "ClusterID=uint32", "forward": "scale,offset"}
    return [["PDAL", run_pdal(path, {"type": "filters.smrf"}, {"type": "filters.hag_nn"}, clustering, output), ""]]


def downsample(path):
    cloud = cloud_in(path)
    milliseconds, thinned = timed(lambda: cloud.voxel_down_sample(1), 1)
    return [["Open3D", milliseconds, f"{len(thinned.points)} voxels"]]


def align(*paths):
    """With the coarsest voxels and the reach that end within 3 cm and 0.3 degrees of the known pose."""
    source, target = map(cloud_in, paths)

    def find_pose():
        a, b = source.voxel_down_sample(0.25), target.voxel_down_sample(0.25)
        b.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(20))
        method = registration.TransformationEstimationPointToPlane()
        return registration.registration_icp(a, b, 0.5, np.eye(4), method).transformation

    alone, pose = timed(find_pose, 9)
    scored, _ = timed(lambda: registration.evaluate_registration(source, target, 0.42, find_pose()), 9)
    notes = f"shift {pose[:3, 3].round(3)}"
    return [["Open3D, the pose alone", alone, notes], ["Open3D, with fitness", scored, "of all points, as ours"]]


def align_globally(*paths):
    """FPFH and RANSAC on voxels of 0.5 m, then the ICP above, and the fitness of all points."""
    source, target = map(cloud_in, paths)
    search = open3d.geometry.KDTreeSearchParamHybrid

    def describe(cloud):
        voxels = cloud.voxel_down_sample(0.5)
        voxels.estimate_normals(search(1, 30))
        return voxels, registration.compute_fpfh_feature(voxels, search(2.5, 100))

    def find_pose():
        (a, own), (b, other) = describe(source), describe(target)
        checks = [registration.CorrespondenceCheckerBasedOnEdgeLength(0.9), registration.CorrespondenceCheckerBasedOnDistance(0.75)]
        fit, limits = registration.TransformationEstimationPointToPoint(), registration.RANSACConvergenceCriteria(100000, 0.999)
        start = registration.registration_ransac_based_on_feature_matching(a, b, own, other, True, 0.75, fit, 3, checks, limits)
        a, b = source.voxel_down_sample(0.25), target.voxel_down_sample(0.25)
        b.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(20))
        method = registration.TransformationEstimationPointToPlane()
        return registration.registration_icp(a, b, 0.5, start.transformation, method).transformation

    alone, pose = timed(find_pose, 9)
    scored, _ = timed(lambda: registration.evaluate_registration(source, target, 0.42, find_pose()), 9)
    notes = f"shift {pose[:3, 3].round(3)}"
    return [["Open3D, the pose alone", alone, notes], ["Open3D, with fitness", scored, "of all points, as ours"]]


def idw(path):
    """Without the hull. An unbalanced tree is the fastest to build."""
    from scipy.spatial import cKDTree

    points = np.load(path).astype("float64")

    def interpolate():
        tree = cKDTree(points[:, :2], balanced_tree=False, compact_nodes=False)
        xs, ys = (0.5 * (np.arange(low // 0.5, high // 0.5 + 1) + 0.5) for low, high in zip(tree.mins, tree.maxes))
        distances, indices = tree.query(np.stack(np.meshgrid(xs, ys), -1), 10)
        weights = 1 / np.maximum(distances * distances, 1e-200)
        return (weights * points[:, 2][indices]).sum(-1) / weights.sum(-1)

    milliseconds, found = timed(interpolate, 1)
    rows, columns = found.shape
    return [["SciPy cKDTree", milliseconds, f"{rows} × {columns} pixels, the middle one {found[rows // 2, columns // 2]:.3f}"]]


def sweep(path):
    cloud = cloud_in(path)
    crop = open3d.geometry.AxisAlignedBoundingBox([-40, -40, -1e9], [40, 40, 1])

    def find_obstacles():
        thinned = cloud.crop(crop).voxel_down_sample(0.1)
        standing = thinned.select_by_index(thinned.segment_plane(0.15, 3, 1000, 1 - 1e-6)[1], invert=True)
        labels, points = np.asarray(standing.cluster_dbscan(0.5, 5)), np.asarray(standing.points)
        box_of = open3d.geometry.OrientedBoundingBox.create_from_points
        return [box_of(open3d.utility.Vector3dVector(points[labels == label]), True) for label in range(labels.max() + 1)]

    milliseconds, boxes = timed(find_obstacles, 9)
    return [["Open3D", milliseconds, f"{len(boxes)} obstacles"]]


JOBS = {"ground": ground, "file": whole_file, "downsample": downsample, "align": align, "sweep": sweep, "global": align_globally, "idw": idw}
print(json.dumps(JOBS[sys.argv[1]](*sys.argv[2:])))
