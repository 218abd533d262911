"""Does a folder of images on all cores: batches.py JOB FOLDER. Prints its time without the imports."""

import json
import multiprocessing
import os
import sys
import time
from pathlib import Path

import cv2
import numpy
import tifffile
from skimage import segmentation

cv2.setNumThreads(1)


def foreground(image):
    return cv2.threshold(image, 0, 1, cv2.THRESH_BINARY + cv2.THRESH_OTSU)[1].astype("uint8")


def lines(path, *columns):
    """Each worker formats its own rows."""
    rows = zip(*(column.tolist() for column in columns))
    return [f"{path.name},{label},{','.join(map(str, row))}\n" for label, row in enumerate(rows, 1)]


def otsu(path):
    """Its table lacks the covariances."""
    _, _, stats, centroids = cv2.connectedComponentsWithStats(foreground(tifffile.imread(path)))
    rows = lines(path, *stats[1:].T, *centroids[1:].T)
    return len(rows), "".join(rows)


def nuclei(path):
    """Its seeds are plain maxima, and its table lacks the boxes and the covariances."""
    image = cv2.GaussianBlur(tifffile.imread(path), (9, 9), 1)
    mask = foreground(cv2.morphologyEx(image, cv2.MORPH_TOPHAT, numpy.ones((51, 51), "uint8")))
    outside = cv2.floodFill(numpy.pad(mask, 1), None, (0, 0), 2)[1][1:-1, 1:-1] == 2
    mask = (~outside).astype("uint8")
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    tops = mask & (depth == cv2.dilate(depth, numpy.ones((7, 7), "uint8")))
    parts = segmentation.watershed(-depth, cv2.connectedComponents(tops)[1], 2, mask=mask)
    ys, xs = numpy.nonzero(parts)
    labels = parts[ys, xs]
    size = numpy.bincount(labels)
    kept = size >= 20
    rows = lines(path, size[kept], *(numpy.bincount(labels, at)[kept] / size[kept] for at in (ys, xs)))
    return len(rows), "".join(rows)


if __name__ == "__main__":
    start = time.perf_counter()
    job, folder = {"otsu": otsu, "nuclei": nuclei}[sys.argv[1]], Path(sys.argv[2])
    paths, total = sorted(folder.glob("*.tif")), 0
    with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        with open(folder.parent / "peer.csv", "w") as table:
            for count, text in pool.imap(job, paths, 8):
                total += count
                table.write(text)
    milliseconds = 1000 * (time.perf_counter() - start)
    facts = {"count": total} if job is otsu else {}
    print(json.dumps({"milliseconds": milliseconds, "facts": facts, "version": cv2.__version__}))
