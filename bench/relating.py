"""The peers of relating.js. Each takes the input, and returns what those of peers.py do."""

import numpy

SEED_STEP = 16


def grow(scan):
    from skimage.segmentation import watershed

    lattice = (slice(None, None, SEED_STEP),) * scan.ndim
    seeds = numpy.zeros(scan.shape, "int32")
    seeds[lattice] = numpy.cumsum(scan[lattice] > 0).reshape(scan[lattice].shape) * (scan[lattice] > 0)
    return lambda: watershed(~scan, seeds, scan.ndim, mask=scan > 0), lambda cells: {"count": int((cells > 0).sum())}


def touching(labels):
    """For each axis, the flat indices of the two pixels of each face between two labels."""
    inside = labels > 0
    for axis in range(labels.ndim):
        back, front = ((slice(None),) * axis + (part,) for part in (slice(None, -1), slice(1, None)))
        faces = numpy.zeros(labels.shape, bool)
        faces[back] = (labels[back] != labels[front]) & inside[back] & inside[front]
        first = numpy.flatnonzero(faces)
        yield first, first + labels.strides[axis] // labels.itemsize


def gaps(labels):
    """Labels that touch are settled at once, and each other by a transform of a box that grows as needed."""
    from scipy import ndimage

    def call():
        flat, boxes = labels.ravel(), ndimage.find_objects(labels)
        nearest, distance = numpy.full(len(boxes) + 1, 2**32 - 1, "uint32"), numpy.ones(len(boxes) + 1)
        for first, second in touching(labels):
            numpy.minimum.at(nearest, flat[first], flat[second])
            numpy.minimum.at(nearest, flat[second], flat[first])
        present = [label for label, box in enumerate(boxes, 1) if box]
        for label in present:
            margin = 8
            while nearest[label] == 2**32 - 1:
                part = labels[tuple(slice(max(side.start - margin, 0), side.stop + margin) for side in boxes[label - 1])]
                others = (part > 0) & (part != label)
                if others.any():
                    apart = ndimage.distance_transform_edt(part != label)[others]
                    distance[label] = apart.min()
                    if distance[label] < margin + 1:
                        nearest[label] = part[others][apart == distance[label]].min()
                margin = int(distance[label]) if others.any() else 2 * margin
        return nearest[present], distance[present]

    return call, lambda found: {"count": int(found[0].sum(dtype="int64")), "mean": float(found[1].mean())}


def throats(labels):
    from scipy import ndimage

    def call():
        flat, radii = labels.ravel(), ndimage.distance_transform_edt(labels).ravel()
        faces = list(touching(labels))
        first, second = (numpy.concatenate(side) for side in zip(*faces))
        axis = numpy.repeat(numpy.arange(labels.ndim), [len(own) for own, _ in faces])
        one, other = flat[first].astype("int64"), flat[second].astype("int64")
        pairs, row = numpy.unique(numpy.minimum(one, other) << 32 | numpy.maximum(one, other), return_inverse=True)
        sums = numpy.bincount(row * labels.ndim + axis, numpy.sign(other - one), len(pairs) * labels.ndim)
        pixel = numpy.where(radii[first] >= radii[second], first, second)
        widest, position = numpy.zeros(len(pairs)), numpy.full(len(pairs), flat.size)
        numpy.maximum.at(widest, row, radii[pixel])
        is_widest = radii[pixel] == widest[row]
        numpy.minimum.at(position, row[is_widest], pixel[is_widest])
        inside = numpy.flatnonzero(flat)
        owners = flat[inside]
        sizes = numpy.maximum(numpy.bincount(owners), 1)
        centroids = numpy.array([numpy.bincount(owners, at) / sizes for at in numpy.unravel_index(inside, labels.shape)])
        position = numpy.array(numpy.unravel_index(position, labels.shape))
        length = sum(numpy.linalg.norm(centroids[:, end] - position, axis=0) for end in (pairs >> 32, pairs & 2**32 - 1))
        return 2 * widest, length, numpy.linalg.norm(sums.reshape(-1, labels.ndim), axis=1)

    return call, lambda columns: {"count": len(columns[0]), "mean": float(sum(columns).mean())}


def match_objects(truth):
    """Against itself two pixels along x and one along y. It leaves out the lesion-wise Dice, which ours includes."""
    from scipy import ndimage

    found = numpy.zeros_like(truth)
    shift = truth.shape[-1] + 2
    found.ravel()[shift:] = truth.ravel()[:-shift]

    def call():
        both = (truth > 0) & (found > 0)
        pairs, shared = numpy.unique(truth[both].astype("int64") << 32 | found[both], return_counts=True)
        one, other = pairs >> 32, pairs & 2**32 - 1
        is_match = 3 * shared > numpy.bincount(truth.ravel())[one] + numpy.bincount(found.ravel())[other]
        boxes, percentiles = [ndimage.find_objects(grid) for grid in (truth, found)], []
        for a, b in zip(one[is_match], other[is_match]):
            sides = zip(boxes[0][a - 1], boxes[1][b - 1])
            box = tuple(slice(min(p.start, q.start), max(p.stop, q.stop)) for p, q in sides)
            own, theirs = (mask & ~ndimage.binary_erosion(mask) for mask in (truth[box] == a, found[box] == b))
            ways = [ndimage.distance_transform_edt(~q)[p] for p, q in ((own, theirs), (theirs, own))]
            percentiles.append(max(numpy.percentile(way, 95) for way in ways))
        return numpy.array(percentiles)

    return call, lambda percentiles: {"count": len(percentiles), "mean": float(percentiles.mean())}


JOBS = {"grow": grow, "gaps": gaps, "throats": throats, "matchObjects": match_objects}
