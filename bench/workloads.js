// The inputs of the benchmarks and of the large tests. All come from one integer hash, so that any
// language builds the same bytes.

export function hash(x) {
  x = Math.imul(x ^ (x >>> 16), 0x7feb352d);
  x = Math.imul(x ^ (x >>> 15), 0x846ca68b);
  return (x ^ (x >>> 16)) >>> 0;
}

/** A grid with the value `valueAt(x, y, z)` in each cell. */
export function gridOf(shape, valueAt, ArrayType = Uint8Array) {
  const [depth, height, width] = shape.length === 3 ? shape : [1, ...shape];
  const data = new ArrayType(depth * height * width);
  for (let z = 0, cell = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) data[cell++] = valueAt(x, y, z);
    }
  }
  return { data, shape };
}

/** Blocks of `grain` cells a side, each filled with `valueOf` its hash. */
function blocks(shape, grain, valueOf) {
  const [depth, height, width] = shape.length === 3 ? shape : [1, ...shape];
  const [rows, columns] = [height, width].map((cells) => Math.ceil(cells / grain));
  const data = new Uint8Array(depth * height * width);
  for (let z = 0, start = 0; z < depth; z++) {
    for (let y = 0; y < height; y++, start += width) {
      if (z % grain !== 0 || y % grain !== 0) {
        const from = start - (y % grain !== 0 ? width : height * width);
        data.copyWithin(start, from, from + width);
        continue;
      }
      let block = ((z / grain) * rows + y / grain) * columns;
      for (let x = 0; x < width;) {
        const value = valueOf(hash(++block));
        for (const end = Math.min(x + grain, width); x < end; x++) data[start + x] = value;
      }
    }
  }
  return { data, shape };
}

/** A share `density` of the blocks is 1, the rest 0. */
export function mask(shape, density, grain = 1) {
  const cut = density * 2 ** 32;
  return blocks(shape, grain, (random) => +(random < cut));
}

/** The same blocks as sites: they are 0, the rest 1. */
export function siteMask(shape, density, grain = 1) {
  const cut = density * 2 ** 32;
  return blocks(shape, grain, (random) => +(random >= cut));
}

/** The foreground of `mask`, with the values 1 to 4. */
export function multiValued(shape, density, grain = 1) {
  const cut = density * 2 ** 32;
  return blocks(shape, grain, (random) => +(random < cut) * (1 + (random & 3)));
}

/** One line, a cell wide, that winds from the corner to the middle of an image. */
export function spiral([height, width]) {
  const data = new Uint8Array(height * width);
  const isInside = (x, y) => x >= 0 && y >= 0 && x < width && y < height;
  let [x, y, dx, dy] = [0, 0, 1, 0];
  const isDrawn = (x, y) => isInside(x, y) && data[y * width + x] === 1;
  // A cell beside the next one is drawn only where the line has reached the middle.
  const canStep = () =>
    isInside(x + dx, y + dy) &&
    !isDrawn(x + 2 * dx, y + 2 * dy) &&
    !isDrawn(x + dx - dy, y + dy + dx);
  data[0] = 1;
  while (canStep()) {
    do data[(y += dy) * width + (x += dx)] = 1;
    while (canStep());
    [dx, dy] = [-dy, dx];
  }
  return { data, shape: [height, width] };
}

/** A relief in which that line is the only valley. */
export function spiralValley(shape) {
  return { data: spiral(shape).data.map((value) => 1 - value), shape };
}

export function noise(shape) {
  return gridOf(
    shape,
    (x, y, z) => hash((z * shape.at(-2) + y) * shape.at(-1) + x + 1),
    Uint16Array,
  );
}

/** Teeth that meet only in the last row. */
export function comb(shape) {
  return gridOf(shape, (x, y) => +(x % 2 === 0 || y === shape.at(-2) - 1));
}

/** Columns joined at alternate ends. */
export function serpentine(shape) {
  return gridOf(shape, (x, y) => +(x % 2 === 0 || y === (x % 4 === 1 ? shape.at(-2) - 1 : 0)));
}

export function checkerboard(shape) {
  return gridOf(shape, (x, y, z) => (x + y + z + 1) % 2);
}

/** All foreground: one giant component, and no site. */
export function filled(shape) {
  return { data: new Uint8Array(shape.reduce((cells, size) => cells * size)).fill(1), shape };
}

/** The only site is the first cell. */
export function oneSite(shape) {
  const grid = filled(shape);
  grid.data[0] = 0;
  return grid;
}

/** Sites on a circle, or on a sphere, around the middle. */
export function circle(shape) {
  const [cz, cy, cx] = (shape.length === 3 ? shape : [0, ...shape]).map((size) => size >> 1);
  const radius = Math.floor(0.45 * Math.min(...shape));
  const [inner, outer] = [(radius - 0.5) ** 2, (radius + 0.5) ** 2];
  return gridOf(shape, (x, y, z) => {
    const squared = (x - cx) * (x - cx) + (y - cy) * (y - cy) + (z - cz) * (z - cz);
    return +(squared < inner || squared > outer);
  });
}

export function diagonal(shape) {
  return gridOf(shape, (x, y, z) => +(x !== y || (shape.length === 3 && x !== z)));
}

/** `count` balls of 0.5 to 1.5 times `radius`, which touch and overlap as cells and grains do. */
export function balls(shape, count, radius, isNumbered = false) {
  const [depth, height, width] = shape.length === 3 ? shape : [1, ...shape];
  const data = new (isNumbered ? Uint32Array : Uint8Array)(depth * height * width);
  for (let ball = 0; ball < count; ball++) {
    const unit = (k) => (hash(4 * ball + k + 1) >>> 8) / 2 ** 24;
    const [cx, cy, cz = 0] = shape.map((size, axis) => Math.floor(unit(axis) * size)).reverse();
    const own = radius * (0.5 + unit(3));
    const cells = Math.floor(own);
    for (let z = Math.max(cz - cells, 0); z <= Math.min(cz + cells, depth - 1); z++) {
      for (let y = Math.max(cy - cells, 0); y <= Math.min(cy + cells, height - 1); y++) {
        const half = Math.floor(Math.sqrt(own ** 2 - (z - cz) ** 2 - (y - cy) ** 2));
        const row = (z * height + y) * width;
        if (half >= 0)
          data.fill(
            isNumbered ? ball + 1 : 1,
            row + Math.max(cx - half, 0),
            row + Math.min(cx + half + 1, width),
          );
      }
    }
  }
  return { data, shape };
}

/** Each ball has its own number, and covers those before it. */
export const numberedBalls = (shape, count, radius) => balls(shape, count, radius, true);

/** The connected components of the balls. */
export async function labelledBalls(shape, count, radius) {
  const engine = await (await import("vicinal")).openCpu({ threads: 1 });
  return (await engine.label(balls(shape, count, radius))).labels;
}

/** The arguments of `balls` for an image of cells, and for a volume of grains. */
export async function thinnedBalls(shape, count, radius) {
  const { skeletonize } = await import("vicinal");
  return skeletonize(balls(shape, count, radius));
}

/** A tube that winds along x. It narrows to half its radius at two thirds of its length. */
export function vessel(shape) {
  const [depth, height, width] = shape.length === 3 ? shape : [1, ...shape];
  const courses = Array.from({ length: width }, (_, x) => {
    const along = x / width;
    const narrowing = 0.5 * Math.exp(-(((along - 0.66) / 0.05) ** 2));
    const middleZ = (depth - 1) * (0.5 + 0.15 * Math.cos(5 * along));
    return [
      middleZ,
      height * (0.5 + 0.25 * Math.sin(7 * along)),
      (1 - narrowing) * Math.min(height / 10, 24),
    ];
  });
  return gridOf(shape, (x, y, z) => {
    const course = courses[x];
    return (z - course[0]) ** 2 + (y - course[1]) ** 2 <= course[2] ** 2;
  });
}

export const CELLS = [[7001, 9007], 60_000, 12];
export const GRAINS = [[401, 523, 613], 20_000, 9];

/** The same balls as a scanner would give them: 1000 in a ball, and noise of up to 299 everywhere. */
export function scannedBalls(shape, count, radius) {
  const { data } = balls(shape, count, radius);
  const values = new Uint16Array(data.length);
  for (let cell = 0; cell < data.length; cell++)
    values[cell] = 1000 * data[cell] + (hash(cell + 1) % 300);
  return { data: values, shape };
}

/** That scan, with 0 outside the balls. */
export function maskedScan(shape, count, radius) {
  return {
    data: scannedBalls(shape, count, radius).data.map((value) => (value < 1000 ? 0 : value)),
    shape,
  };
}

/** Interleaved xyz, with `place(u0, u1, u2, index)` for each point. */
export function cloudOf(size, place, ArrayType = Float32Array) {
  const positions = new ArrayType(3 * size);
  const unit = (seed) => (hash(seed) >>> 8) / 2 ** 24;
  for (let at = 0; at < 3 * size; at += 3) {
    const point = place(unit(at + 1), unit(at + 2), unit(at + 3), at / 3);
    for (let axis = 0; axis < 3; axis++) positions[at + axis] = point[axis];
  }
  return positions;
}

export function uniformCloud(size) {
  return cloudOf(size, (x, y, z) => [x, y, z]);
}

/** As uneven as a lidar sweep. */
export function scanCloud(size) {
  return cloudOf(size, (turn, range, noise) => {
    const x = 100 ** range * Math.cos(2 * Math.PI * turn);
    const y = 100 ** range * Math.sin(2 * Math.PI * turn);
    return [x, y, 0.5 * Math.sin(x / 3) * Math.cos(y / 5) + 0.02 * noise];
  });
}

export function farOutlierCloud(size) {
  return uniformCloud(size).fill(1e12, 0, 3);
}

export function flatCloud(size) {
  return cloudOf(size, (x, y) => [x, y, 0]);
}

/** Uniform, but for `copies` points in one place. */
export function duplicatesCloud(size, copies = 100_000) {
  return uniformCloud(size).fill(0.5, 0, 3 * copies);
}

/** Whole-number points that fill a cube. */
export function latticeCloud(size) {
  const side = Math.ceil(Math.cbrt(size));
  return cloudOf(size, (x, y, z, index) => [
    index % side,
    Math.floor(index / side) % side,
    Math.floor(index / side / side),
  ]);
}

/** Float64 points near (500000, 5400000) in millimetre steps, in a cube of `extent` metres. */
export function surveyCloud(size, extent = 100) {
  const origin = [500_000, 5_400_000, 300];
  const decode = (unit, axis) => Math.floor(unit * extent * 1000) * 0.001 + origin[axis];
  return cloudOf(size, (x, y, z) => [x, y, z].map(decode), Float64Array);
}
