"""Times other libraries: one JSON request a line on stdin, one answer a line on stdout.

Each function takes the input and the request. It returns the call to time, and a function that
turns the call's result into facts. Outputs are allocated beforehand where the library allows it,
unless the request is `fresh`, as our call then is.
"""

import importlib
import json
import statistics
import sys
import time

SECONDS_A_ROW = 0.12
FEWEST_CALLS, MOST_CALLS = 3, 21
# A call on the CPU that takes this long is made once. On the GPU, one follows the warm-up.
SLOW_SECONDS = 0.3

FILTERS = ("smooth", "subtractBackground", "median")


def distance_facts(distances):
    return {"largest": float(distances.max()), "mean": float(distances.mean(dtype="float64"))}


def count_facts(count):
    return {"count": int(count)}


def nearest_facts(result):
    return {"mean": float(result[0].mean(dtype="float64"))}


def filtering(ndimage, arrays, data, request):
    """The same call for SciPy and for CuPy."""
    options = request["options"]
    out = arrays.ones(data.shape, "float32" if request["job"] == "smooth" else data.dtype)

    def call():
        if request["job"] == "smooth":
            ndimage.gaussian_filter(data, options["sigma"], output=out)
        elif request["job"] == "median":
            ndimage.median_filter(data, 2 * options["radius"] + 1, output=out)
        else:
            ndimage.white_tophat(data, 2 * options["radius"] + 1, output=out)
        return out

    return call, lambda cells: {"mean": float(cells.mean(dtype="float64"))}


def hashed(x):
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B)):
        x = ((x ^ (x >> shift)) * factor) % 2**32
    return x ^ (x >> 16)


def scikit_image(data, request):
    """Beside `split` it is timed for its watershed alone, without the distances and the peaks."""
    import numpy
    from scipy import ndimage
    from skimage.segmentation import watershed

    if request["job"] == "shapes":
        return crofton_perimeters(data)
    if request["job"] == "skeletonize":
        from skimage.morphology import skeletonize

        mask = data > 0
        return lambda: skeletonize(mask), lambda _: {}
    if request["job"] == "split":
        relief, within = -ndimage.distance_transform_edt(data).astype("float32"), data > 0
        tops = within & (relief == ndimage.minimum_filter(relief, 5))
        seeds = ndimage.label(tops, numpy.ones((3,) * data.ndim))[0]
    else:
        relief, within, seeds = data, None, numpy.zeros(data.shape, "int32")
        for seed in range(request["seeds"]):
            seeds.flat[hashed(seed) % seeds.size] = seed + 1
    return lambda: watershed(relief, seeds, data.ndim, mask=within), lambda _: {}


def skan_library(data, request):
    """A first call on a corner of the skeleton has Numba compile, so that the timed ones are warm."""
    from skan import Skeleton, summarize

    def call(skeleton=data > 0):
        return summarize(Skeleton(skeleton), separator="_")["branch_distance"]

    call(data[(slice(200),) * data.ndim] > 0)
    return call, lambda lengths: {"count": len(lengths), "mean": float(lengths.mean())}


def opencv(image, request):
    import cv2
    import numpy

    cv2.setNumThreads(request.get("threads", 1))
    if request["job"] == "outlines":
        mask = (image > 0).astype("uint8")
        pieces = count_facts(cv2.connectedComponents(mask, connectivity=4)[0] - 1)
        return lambda: cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE), lambda _: pieces
    if request["job"] == "distance":
        out = numpy.ones(image.shape, "float32")
        precise = (cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        return lambda: cv2.distanceTransform(image, *precise, dst=out), distance_facts
    out = None if request["fresh"] else numpy.ones(image.shape, "int32")
    with_table = request["job"] == "regions"
    label = cv2.connectedComponentsWithStats if with_table else cv2.connectedComponents
    return lambda: label(image, labels=out, connectivity=8)[0] - 1, count_facts


def crofton_perimeters(labels):
    from skimage.measure import regionprops_table

    def perimeters():
        return regionprops_table(labels, properties=["perimeter_crofton"])["perimeter_crofton"]

    return perimeters, lambda lengths: {"mean": float(lengths.mean())}


def surface_scores(truth):
    """Each label against itself two cells along x and one along y, within the box that holds both."""
    import numpy
    from scipy import ndimage

    found = numpy.zeros_like(truth)
    shift = truth.shape[-1] + 2
    found.ravel()[shift:] = truth.ravel()[:-shift]

    def score():
        percentiles = []
        boxes = zip(ndimage.find_objects(truth), ndimage.find_objects(found))
        for label, (one, other) in enumerate(boxes, 1):
            if one is None:
                continue
            box = tuple(slice(min(a.start, b.start), max(a.stop, b.stop)) for a, b in zip(one, other))
            masks = [grid[box] == label for grid in (truth, found)]
            own, theirs = (mask & ~ndimage.binary_erosion(mask) for mask in masks)
            ways = [ndimage.distance_transform_edt(~b)[a] for a, b in ((own, theirs), (theirs, own))]
            percentiles.append(max(numpy.percentile(way, 95) for way in ways))
        return numpy.array(percentiles)

    return score, lambda percentiles: {"mean": float(percentiles.mean())}


def scipy(data, request):
    import numpy
    from scipy import ndimage, spatial

    job, options, workers = request["job"], request["options"], request.get("threads")
    if job in FILTERS:
        return filtering(ndimage, numpy, data, request)
    if job == "compareMasks":
        return surface_scores(data)
    if job == "label":
        out, structure = numpy.ones(data.shape, "int32"), numpy.ones((3,) * data.ndim)
        return lambda: ndimage.label(data, structure, out), count_facts
    if job == "distance":
        return lambda: ndimage.distance_transform_edt(data), distance_facts

    def nearest():
        """Queries go in the tree's order, and their rows stay in it."""
        tree = spatial.cKDTree(data, balanced_tree=False)
        return tree.query(data[tree.indices], options["k"], workers=workers)

    def within():
        """It lists each pair once, and no point with itself."""
        return spatial.cKDTree(data, balanced_tree=False).query_pairs(options["radius"], output_type="ndarray")

    if job == "nearest":
        return nearest, nearest_facts
    return within, lambda pairs: {"pairs": 2 * len(pairs) + len(data)}


def edt_library(data, request):
    import edt

    return lambda: edt.edt(data, parallel=request["threads"]), distance_facts


def scikit_learn(points, request):
    from sklearn.cluster import DBSCAN

    dbscan = DBSCAN(request["options"]["radius"], min_samples=1, n_jobs=request["threads"])
    return lambda: dbscan.fit(points).labels_.max() + 1, count_facts


def cupy_on_device(data, request):
    import cupy
    from cupyx.scipy import ndimage

    if request["job"] in FILTERS:
        return filtering(ndimage, cupy, data, request)
    if request["job"] == "nearest":
        from cupyx.scipy.spatial import KDTree

        return lambda: KDTree(data).query(data, request["options"]["k"]), nearest_facts
    if request["job"] == "distance":
        return lambda: ndimage.distance_transform_edt(data, float64_distances=False), distance_facts
    out, structure = cupy.empty(data.shape, "int32"), cupy.ones((3,) * data.ndim).get()
    return lambda: (out, ndimage.label(data, structure, out)), lambda result: count_facts(result[1])


def cupy_library(data, request):
    import cupy

    on_device = cupy.asarray(data)
    compute, facts = cupy_on_device(on_device, request)
    on_host = None

    def call():
        nonlocal on_host
        if request["onHost"]:
            on_device.set(data)
        result = compute()
        if request["onHost"]:
            cells = result[0] if isinstance(result, tuple) else result
            on_host = cells.get(out=None if request["fresh"] else on_host)
        cupy.cuda.Device().synchronize()
        return result

    return call, facts


PEERS = {
    "CuPy": ("cupy", cupy_library),
    "edt": ("edt", edt_library),
    "OpenCV": ("cv2", opencv),
    "SciPy": ("scipy", scipy),
    "scikit-image": ("skimage", scikit_image),
    "skan": ("skan", skan_library),
    "scikit-learn": ("sklearn", scikit_learn),
}


def timed(call):
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def answer(request):
    module, prepare = PEERS[request["peer"]]
    try:
        version = getattr(importlib.import_module(module), "__version__", None)
        import numpy
    except ImportError as error:
        return {"missing": str(error)}
    data = numpy.fromfile(request["path"], request["dtype"]).reshape(request["shape"])
    import relating

    job = relating.JOBS.get(request["job"])
    call, facts_of = job(data) if job else prepare(data, request)
    first, result = timed(call)
    facts = facts_of(result)
    del result
    times = [timed(call)[0] if first < SLOW_SECONDS or module == "cupy" else first]
    while times[0] < SLOW_SECONDS and len(times) < MOST_CALLS:
        if len(times) >= FEWEST_CALLS and sum(times) > SECONDS_A_ROW:
            break
        times.append(timed(call)[0])
    milliseconds = 1000 * statistics.median(times)
    return {"milliseconds": milliseconds, "calls": len(times), "facts": facts, "version": version}


for line in sys.stdin:
    try:
        reply = answer(json.loads(line))
    except Exception as error:  # One peer's failure must not end the run.
        reply = {"error": f"{type(error).__name__}: {error}"[:300]}
    print(json.dumps(reply), flush=True)
