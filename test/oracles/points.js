// The point-cloud calls, by comparing every pair in float64. Points are lists of coordinates here.

export function pointsOf(cloud, bareDimensions = 3) {
  const { positions = cloud, dimensions = bareDimensions, stride = dimensions } = cloud;
  return Array.from({ length: positions.length / stride }, (_, index) =>
    Array.from(positions.subarray(index * stride, index * stride + dimensions)),
  );
}

export const isFinitePoint = (point) => point.every(Number.isFinite);

const sum = (list) => list.reduce((total, item) => total + item, 0);

export function squaredDistance(a, b) {
  let squared = 0;
  for (let axis = 0; axis < a.length; axis++) squared += (a[axis] - b[axis]) * (a[axis] - b[axis]);
  return squared;
}

/** The points within `radius`, by squared distance and then by index. */
export function neighborsOf(points, query, radius = Infinity, leftOut = -1) {
  const found = [];
  if (!isFinitePoint(query)) return found;
  points.forEach((point, index) => {
    const squared = squaredDistance(point, query);
    if (squared <= radius * radius && index !== leftOut && isFinitePoint(point)) {
      found.push({ index, squared, distance: Math.sqrt(squared) });
    }
  });
  return found.sort((a, b) => a.squared - b.squared || a.index - b.index);
}

export function nearest(points, queries, { k = 1, maxDistance, excludeSelf } = {}) {
  const slots = queries.flatMap((query, row) => {
    const found = neighborsOf(points, query, maxDistance, excludeSelf ? row : -1);
    return Array.from({ length: k }, (_, at) => found[at] ?? { index: -1, distance: Infinity });
  });
  return {
    indices: Int32Array.from(slots, ({ index }) => index),
    distances: slots.map(({ distance }) => distance),
  };
}

function offsetsOf(lists) {
  const offsets = new Uint32Array(lists.length + 1);
  lists.forEach((list, row) => (offsets[row + 1] = offsets[row] + list.length));
  return offsets;
}

export function within(points, queries, { radius, limit = Infinity, excludeSelf }) {
  const all = queries.map((query, row) =>
    neighborsOf(points, query, radius[row] ?? radius, excludeSelf ? row : -1),
  );
  const kept = all.map((list) => list.slice(0, limit));
  return {
    offsets: offsetsOf(kept),
    indices: Int32Array.from(kept.flat(), ({ index }) => index),
    distances: kept.flat().map(({ distance }) => distance),
    counts: Uint32Array.from(all, (list) => list.length),
  };
}

export function inBox(points, boxes) {
  const lists = boxes.map(([min, max]) => {
    const isInside = (at, axis) => min[axis] <= at && at <= max[axis];
    return [...points.keys()].filter((i) => isFinitePoint(points[i]) && points[i].every(isInside));
  });
  return { offsets: offsetsOf(lists), indices: Int32Array.from(lists.flat()) };
}

export function cluster(points, { radius, minPoints = 1, minSize = 0, maxSize = Infinity }) {
  const reach = points.map((point) => neighborsOf(points, point, radius).map(({ index }) => index));
  const isCore = (index) => reach[index].length >= minPoints;
  const isTaken = new Uint8Array(points.length);
  const labels = new Uint32Array(points.length);
  let count = 0;
  for (const seed of points.keys()) {
    if (isTaken[seed] || !isCore(seed)) continue;
    const members = [seed];
    isTaken[seed] = 1;
    for (const member of members) {
      for (const other of isCore(member) ? reach[member] : []) {
        if (!isTaken[other]) members.push(other);
        isTaken[other] = 1;
      }
    }
    if (members.length < minSize || members.length > maxSize) continue;
    count++;
    for (const member of members) labels[member] = count;
  }
  return { labels, count };
}

/** The eigenvalues and eigenvectors of a symmetric 3 × 3 matrix by Jacobi's method, least first. */
function eigenPairs(matrix) {
  const axes = [0, 1, 2];
  const product = (a, b) => a.map((row) => axes.map((j) => sum(axes.map((k) => row[k] * b[k][j]))));
  const transposed = (a) => axes.map((i) => axes.map((j) => a[j][i]));
  const identity = () => axes.map((i) => axes.map((j) => +(i === j)));
  let vectors = identity();
  for (let turn = 0; turn < 24; turn++) {
    const [p, q] = [turn % 3, (turn + 1) % 3];
    if (matrix[p][q] === 0) continue;
    const angle = Math.atan((2 * matrix[p][q]) / (matrix[q][q] - matrix[p][p])) / 2;
    const rotation = identity();
    rotation[p][p] = rotation[q][q] = Math.cos(angle);
    rotation[p][q] = Math.sin(angle);
    rotation[q][p] = -Math.sin(angle);
    matrix = product(transposed(rotation), product(matrix, rotation));
    vectors = product(vectors, rotation);
  }
  return axes
    .map((i) => ({ value: matrix[i][i], vector: transposed(vectors)[i] }))
    .sort((a, b) => a.value - b.value);
}

/** For each point, `null` below 3 neighbours, else a normal of either sign and how well it is defined. */
export function normals(points, { k = Infinity, radius }, queries = points) {
  return queries.map((point) => {
    const near = neighborsOf(points, point, radius).slice(0, k);
    if (near.length < 3) return null;
    const centred = point.map((origin, axis) => {
      const offsets = near.map(({ index }) => points[index][axis] - origin);
      const mean = sum(offsets) / near.length;
      return offsets.map((offset) => offset - mean);
    });
    const pairs = eigenPairs(
      centred.map((a) => centred.map((b) => sum(a.map((_, at) => a[at] * b[at])))),
    );
    const trace = sum(pairs.map(({ value }) => value));
    return {
      normal: pairs[0].vector,
      curvature: trace > 0 ? pairs[0].value / trace : 0,
      gap: trace > 0 ? (pairs[1].value - pairs[0].value) / trace : 0,
    };
  });
}

/** For each point 1, 0, or `null` where its score is so near the cut that it may fall either way. */
export function outliers(points, { k, deviations = 1, radius, minNeighbors = 1 }) {
  const others = points.map((point, index) => neighborsOf(points, point, radius, index));
  if (k === undefined) {
    return points.map((point, i) => +(!isFinitePoint(point) || others[i].length < minNeighbors));
  }
  const scores = others.map((list) => {
    const distances = list.slice(0, k).map(({ distance }) => distance);
    return sum(distances) / Math.max(distances.length, 1);
  });
  const valid = scores.filter((_, index) => isFinitePoint(points[index]));
  const mean = sum(valid) / valid.length;
  const variance = sum(valid.map((score) => (score - mean) ** 2)) / Math.max(valid.length - 1, 1);
  const spread = deviations * Math.sqrt(variance);
  return scores.map((score, index) => {
    if (!isFinitePoint(points[index])) return 1;
    const isNearCut = Math.abs(score - mean - spread) < 1e-6 * (mean + Math.abs(spread));
    return isNearCut ? null : +(score > mean + spread);
  });
}

/** A coordinate within the rounding of its type of a cell's upper edge lies on that edge. */
export function cellOf(at, side, isSingle) {
  const quotient = at / side;
  return Math.floor(
    quotient +
      Math.min(Math.max(Math.abs(quotient) / 2 ** (isSingle ? 23 : 50), 2 ** -30), 2 ** -10),
  );
}

export const isSingleCloud = (cloud) => (cloud.positions ?? cloud) instanceof Float32Array;

export function downsample(points, { voxelSize }, isSingle) {
  const voxels = new Map();
  const voxelOf = Int32Array.from(points, (point) => {
    if (!isFinitePoint(point)) return -1;
    const key = point.map((at) => cellOf(at, voxelSize, isSingle)).join();
    if (!voxels.has(key)) voxels.set(key, { row: voxels.size, members: [] });
    voxels.get(key).members.push(point);
    return voxels.get(key).row;
  });
  const positions = [...voxels.values()].flatMap(({ members }) =>
    members[0].map((_, axis) => sum(members.map((point) => point[axis])) / members.length),
  );
  return { positions, voxelOf };
}

export function compareClouds(a, b) {
  const [aToB, bToA] = [nearest(b, a).distances, nearest(a, b).distances];
  const counted = [
    aToB.filter((_, index) => isFinitePoint(a[index])),
    bToA.filter((_, index) => isFinitePoint(b[index])),
  ];
  return {
    aToB,
    bToA,
    chamfer: sum(counted.map((list) => sum(list) / Math.max(list.length, 1))),
    hausdorff: Math.max(0, ...counted.flat()),
  };
}
