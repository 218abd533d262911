// Contacts, overlaps and the other measures, cell by cell.
import { arrayLike, elementOf, isForeground, positionOf, valuesOf } from "./cells.js";
import { componentsOf, holesOf, neighborSteps } from "./label.js";

/** The values in C order, with 0 for NaN and -0. */
export function labelsOf(grid) {
  return valuesOf(grid).map((value) => value || elementOf(grid.data, 0));
}

/** The cell one step away, or -1 outside. */
export function neighborOf(shape, cell, step) {
  const to = positionOf(shape, cell).map((at, axis) => at + step[axis]);
  if (to.some((at, axis) => at < 0 || at >= shape[axis])) return -1;
  return to.reduce((index, at, axis) => index * shape[axis] + at);
}

export const order = (a, b) => (a < b ? -1 : +(a > b));

/** Adds up entries `[a, b, amount]` by their pair. */
function byPair(entries) {
  const rows = new Map();
  for (const [a, b, amount] of entries) {
    const row = rows.get(`${a} ${b}`) ?? { a, b, times: 0, amount: 0 };
    rows.set(`${a} ${b}`, { a, b, times: row.times + 1, amount: row.amount + amount });
  }
  const sorted = [...rows.values()].sort((p, q) => order(p.a, q.a) || order(p.b, q.b));
  return (name) => sorted.map((row) => row[name]);
}

function throatsOf(grid, pairs, steps) {
  const { shape, spacing = shape.map(() => 1) } = grid;
  const labels = labelsOf(grid);
  const places = labels.map((_, cell) => positionOf(shape, cell));
  const apart = (a, b) => Math.sqrt(squareBetween(a, b, spacing));
  const background = places.filter((_, cell) => !labels[cell]);
  const radiusAt = (cell) =>
    background.reduce((least, at) => Math.min(least, apart(at, places[cell])), Infinity);
  const cellsOf = (id) => [...labels.keys()].filter((cell) => labels[cell] === id);
  const centroidOf = (id) =>
    shape.map((_, axis) => sum(cellsOf(id).map((cell) => places[cell][axis])) / cellsOf(id).length);
  const volume = spacing.reduce((a, b) => a * b);
  const rows = pairs.map(([a, b]) => {
    const touching = cellsOf(a).flatMap((cell) =>
      steps
        .map((step) => ({ cell, step, other: neighborOf(shape, cell, step) }))
        .filter(({ other }) => labels[other] === b),
    );
    const cells = [...new Set(touching.flatMap(({ cell, other }) => [cell, other]))].sort(order);
    const radii = cells.map(radiusAt);
    const position =
      places[cells[radii.findIndex((radius) => radius >= Math.max(...radii) * (1 - ROUNDING))]];
    const faces = touching.filter(({ step }) => step.filter(Boolean).length === 1);
    return {
      diameter: 2 * Math.max(...radii),
      position,
      length: apart(centroidOf(a), position) + apart(centroidOf(b), position),
      section: Math.hypot(
        ...spacing.map((side, axis) => (sum(faces.map(({ step }) => step[axis])) * volume) / side),
      ),
    };
  });
  const column = (name) => rows.flatMap((row) => row[name]);
  return {
    diameter: column("diameter"),
    position: Uint32Array.from(column("position")),
    length: column("length"),
    section: column("section"),
  };
}

export function gaps(grid) {
  const { shape, spacing = shape.map(() => 1) } = grid;
  const pixels = labelsOf(grid)
    .map((id, cell) => ({ id, at: positionOf(shape, cell) }))
    .filter(({ id }) => id);
  const ids = [...new Set(pixels.map(({ id }) => id))].sort(order);
  const rows = ids.map((own) => {
    let [least, nearest] = [Infinity, elementOf(grid.data, 0)];
    for (const { at: from } of pixels.filter(({ id }) => id === own)) {
      for (const { id, at } of pixels) {
        const square = id === own ? NaN : squareBetween(from, at, spacing);
        const isTied = Math.abs(square - least) <= square * ROUNDING;
        if (isTied ? id < nearest : square < least) [least, nearest] = [square, id];
      }
    }
    return { nearest, distance: Math.sqrt(least) };
  });
  return {
    count: ids.length,
    label: arrayLike(grid.data, ids),
    nearest: arrayLike(
      grid.data,
      rows.map(({ nearest }) => nearest),
    ),
    distance: rows.map(({ distance }) => distance),
  };
}

export function contacts(grid, { connectivity = 2 * grid.shape.length, throats } = {}) {
  const { shape, spacing = shape.map(() => 1) } = grid;
  const labels = labelsOf(grid);
  const steps = neighborSteps(shape.length, connectivity);
  const faceOf = (step) =>
    step.filter(Boolean).length > 1
      ? 0
      : spacing.reduce((area, side, axis) => (step[axis] ? area : area * side), 1);
  const column = byPair(
    labels.flatMap((a, cell) =>
      steps
        .map((step) => [a, labels[neighborOf(shape, cell, step)], faceOf(step)])
        .filter(([, b]) => a && b && a < b),
    ),
  );
  return {
    count: column("a").length,
    a: arrayLike(grid.data, column("a")),
    b: arrayLike(grid.data, column("b")),
    pairs: Float64Array.from(column("times")),
    area: column("amount"),
    ...(throats &&
      throatsOf(
        grid,
        column("a").map((a, row) => [a, column("b")[row]]),
        steps,
      )),
  };
}

export function overlaps(first, second) {
  const others = labelsOf(second);
  const column = byPair(labelsOf(first).map((a, cell) => [a, others[cell], 1]));
  return {
    count: column("a").length,
    a: arrayLike(first.data, column("a")),
    b: arrayLike(second.data, column("b")),
    size: Float64Array.from(column("times")),
  };
}

export const sum = (list) => list.reduce((total, item) => total + item, 0);

function squareBetween(a, b, spacing) {
  let square = 0;
  for (let axis = 0; axis < a.length; axis++) square += ((a[axis] - b[axis]) * spacing[axis]) ** 2;
  return square;
}

/** Absorbs the rounding of squares that are equal in exact numbers. */
const ROUNDING = 1e-12;

export function thickness(grid, options = {}) {
  const { shape } = grid;
  const spacing = options.spacing ?? grid.spacing ?? shape.map(() => 1);
  const isInside = valuesOf(grid).map((value) => isForeground(value, options));
  const positions = isInside.map((_, cell) => positionOf(shape, cell));
  const sites = positions.filter((_, cell) => !isInside[cell]);
  const toBorder = (at) =>
    Math.min(...at.map((n, axis) => (Math.min(n + 1, shape[axis] - n) * spacing[axis]) ** 2));
  const balls = positions
    .filter((_, cell) => isInside[cell])
    .map((centre) => ({
      centre,
      square: sites.reduce(
        (least, site) => Math.min(least, squareBetween(centre, site, spacing)),
        options.border ? toBorder(centre) : Infinity,
      ),
    }))
    .sort((a, b) => order(b.square, a.square));
  return positions.map((at, cell) => {
    const covers = ({ centre, square }) =>
      squareBetween(at, centre, spacing) < square * (1 - ROUNDING);
    return isInside[cell] ? 2 * Math.sqrt(balls.find(covers).square) : 0;
  });
}

function percentile(values, share) {
  const sorted = values.toSorted(order);
  const place = share * (sorted.length - 1);
  const [low, high] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return low === high ? low : low + (high - low) * (place % 1);
}

export function compareMasks(truth, found, options = {}) {
  const { shape } = truth;
  const spacing = truth.spacing ?? found.spacing ?? shape.map(() => 1);
  const { tolerance = Math.min(...spacing) } = options;
  const isAlike = truth.data.constructor === found.data.constructor;
  const grids = [truth, found].map((grid) =>
    isAlike ? labelsOf(grid) : labelsOf(grid).map(Number),
  );
  const idsOf = (labels) => [...new Set(labels)].filter(Boolean).sort(order);
  const countOf = (labels, id) => labels.filter((value) => value === id).length;
  const iouOf = (a, b) => {
    const shared = grids[0].filter((value, cell) => value === a && grids[1][cell] === b).length;
    return shared / (countOf(grids[0], a) + countOf(grids[1], b) - shared);
  };
  const faces = neighborSteps(shape.length, 2 * shape.length);
  const surfaceOf = (labels, id) =>
    [...labels.keys()]
      .filter((cell) => labels[cell] === id)
      .filter((cell) => faces.some((step) => labels[neighborOf(shape, cell, step)] !== id))
      .map((cell) => positionOf(shape, cell));
  const ids = idsOf(grids.flat());
  const rows = ids.map((id) => {
    const surfaces = grids.map((labels) => surfaceOf(labels, id));
    const directed = surfaces.map((own, side) =>
      own.map((at) =>
        Math.sqrt(Math.min(...surfaces[1 - side].map((to) => squareBetween(at, to, spacing)))),
      ),
    );
    const [inTruth, inFound] = grids.map((labels) => countOf(labels, id));
    const shared = grids[0].filter((value, cell) => value === id && grids[1][cell] === id).length;
    const [all, iou] = [directed.flat(), iouOf(id, id)];
    return {
      dice: (2 * iou) / (1 + iou),
      iou,
      precision: shared / inFound,
      recall: shared / inTruth,
      truthVolume: inTruth * spacing.reduce((a, b) => a * b),
      foundVolume: inFound * spacing.reduce((a, b) => a * b),
      hausdorff: Math.max(...all),
      hausdorff95: Math.max(
        ...directed.filter(({ length }) => length).map((list) => percentile(list, 0.95)),
      ),
      meanSurface: sum(all) / all.length,
      surfaceDice:
        all.filter((distance) => distance <= tolerance * (1 + ROUNDING)).length / all.length,
    };
  });
  const [own, others] = grids.map(idsOf);
  const matched = own.filter((a) => others.some((b) => iouOf(a, b) > 0.5)).length;
  const names = ["dice", "iou", "hausdorff", "hausdorff95", "meanSurface", "surfaceDice"];
  names.push("precision", "recall", "truthVolume", "foundVolume");
  return {
    count: ids.length,
    label: isAlike ? arrayLike(truth.data, ids) : Float64Array.from(ids),
    ...Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])])),
    objects: {
      matched,
      missed: own.length - matched,
      extra: others.length - matched,
      f1: ids.length > 0 ? (2 * matched) / (own.length + others.length) : 1,
    },
  };
}

/** For each label, for each of its pieces, the sorted unit edges "x y x y" that run around it. */
export function outlines(grid) {
  const labels = labelsOf(grid);
  const ids = [...new Set(labels)].filter(Boolean).sort(order);
  const pieces = componentsOf(grid, { connectivity: 4 });
  const sides = [
    [[-1, 0], -0.5, -0.5, 0.5, -0.5],
    [[0, 1], 0.5, -0.5, 0.5, 0.5],
    [[1, 0], 0.5, 0.5, -0.5, 0.5],
    [[0, -1], -0.5, 0.5, -0.5, -0.5],
  ];
  const edgesOf = (cell) => {
    const [y, x] = positionOf(grid.shape, cell);
    return sides
      .filter(([step]) => labels[neighborOf(grid.shape, cell, step)] !== labels[cell])
      .map(([, ...ends]) => ends.map((offset, at) => offset + (at % 2 ? y : x)).join(" "));
  };
  return {
    count: ids.length,
    label: arrayLike(grid.data, ids),
    edges: ids.map((id) =>
      pieces
        .filter(([first]) => labels[first] === id)
        .map((cells) => cells.flatMap(edgesOf).sort()),
    ),
  };
}

export function fillHolesPerLabel(grid, options) {
  const values = valuesOf(grid);
  const data = arrayLike(grid.data, values);
  for (const { cells, rim } of holesOf(grid, options)) {
    const around = [...new Set(rim.map((cell) => values[cell]))];
    if (around.length === 1) cells.forEach((cell) => (data[cell] = around[0]));
  }
  return data;
}

/** Applies an operation on masks to each value's own mask. */
export function perLabel(onMask, grid, options) {
  const labels = labelsOf(grid);
  const data = arrayLike(
    grid.data,
    labels.map(() => elementOf(grid.data, 0)),
  );
  for (const id of new Set(labels.filter(Boolean))) {
    const mask = Uint8Array.from(labels, (value) => value === id);
    const kept = onMask({ data: mask, shape: grid.shape, spacing: grid.spacing }, options);
    kept.forEach((isKept, cell) => isKept && (data[cell] = id));
  }
  return data;
}
