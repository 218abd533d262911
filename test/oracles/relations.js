// Growing, matching and tracking objects, each straight from its definition.
import { arrayLike, elementOf, positionOf, valuesOf } from "./cells.js";
import { expandLabels } from "./distance.js";
import { expandLabelsWithin, watershed } from "./flood.js";
import { componentsOf, neighborSteps } from "./label.js";
import { compareMasks, labelsOf, neighborOf, order, sum } from "./measure.js";

export function grow(seeds, { within, along, distance = Infinity, connectivity } = {}) {
  const { shape } = seeds;
  const values = valuesOf(seeds);
  const withSeeds = (grid) => ({
    data: Uint8Array.from(valuesOf(grid), (value, cell) => !!(value || values[cell])),
    shape,
  });
  const near = within
    ? expandLabelsWithin(seeds, { within: withSeeds(within), distance, connectivity })
    : arrayLike(seeds.data, expandLabels(seeds, { distance }));
  if (!along) return near;
  const open = distance < Infinity ? { data: near, shape } : within;
  const flooded = watershed(along, seeds, {
    within: open && withSeeds(open),
    descending: true,
    connectivity,
  });
  return flooded.map((value, cell) => value || values[cell]);
}

/** Each value's pixels, in order of value. */
function instancesOf(grid) {
  const labels = labelsOf(grid);
  return [...new Set(labels)]
    .filter(Boolean)
    .sort(order)
    .map((label) => ({
      label,
      value: label,
      cells: [...labels.keys()].filter((cell) => labels[cell] === label),
    }));
}

function componentObjects(grid) {
  const values = valuesOf(grid);
  return componentsOf(grid, {}).map((cells, row) => ({
    label: row + 1,
    value: values[cells[0]],
    cells,
  }));
}

function sharedBy(cells, others) {
  const set = new Set(others);
  return cells.filter((cell) => set.has(cell)).length;
}

function maskOf({ shape, spacing }, cells) {
  const data = new Uint8Array(shape.reduce((a, b) => a * b));
  for (const cell of cells) data[cell] = 1;
  return { data, shape, spacing };
}

const centroidOf = (shape, cells) =>
  shape.map((_, axis) => sum(cells.map((cell) => positionOf(shape, cell)[axis])) / cells.length);

function lesionDice(truth, found, { dilation = 0, minSize = 0 }) {
  const steps = neighborSteps(truth.shape.length, 18);
  const candidates = componentObjects(found);
  const [scores, partnered] = [[], new Set()];
  for (const { value, cells } of instancesOf(truth)) {
    let dilated = cells;
    for (let done = 0; done < dilation; done++) {
      const around = dilated.flatMap((cell) =>
        steps.map((step) => neighborOf(truth.shape, cell, step)),
      );
      dilated = [...new Set(around)].filter((cell) => cell >= 0);
    }
    for (const piece of componentsOf(maskOf(truth, dilated), {})) {
      const lesion = cells.filter((cell) => piece.includes(cell));
      const partners = candidates.filter(
        (one) => one.value == value && sharedBy(one.cells, piece) > 0,
      );
      for (const partner of partners) partnered.add(partner);
      const union = partners.flatMap((one) => one.cells);
      if (lesion.length >= minSize)
        scores.push((2 * sharedBy(lesion, union)) / (lesion.length + union.length));
    }
  }
  const count = scores.length + candidates.length - partnered.size;
  return count === 0 ? 1 : sum(scores) / count;
}

/** In the grids' type, or as float64 if they differ. */
function columnOf(grids, values) {
  const isAlike = grids.every(({ data }) => data.constructor === grids[0].data.constructor);
  if (!isAlike) return Float64Array.from(values, Number);
  return arrayLike(
    grids[0].data,
    values.map((value) => elementOf(grids[0].data, value)),
  );
}

export function matchObjects(truth, found, options = {}) {
  const { minIou = 0.5, instances } = options;
  const like = { shape: truth.shape, spacing: truth.spacing ?? found.spacing };
  const sides = [truth, found].map(instances ? instancesOf : componentObjects);
  const iouOf = (a, b) => 1 / ((a.cells.length + b.cells.length) / sharedBy(a.cells, b.cells) - 1);
  const isMatch = (a, b) => {
    const shared = (instances || a.value == b.value) * sharedBy(a.cells, b.cells);
    return shared / (a.cells.length + b.cells.length - shared) > minIou;
  };
  const rows = sides.flatMap((objects, isFound) =>
    objects.map((own) => {
      const other = sides[1 - isFound].find((one) => isMatch(own, one));
      const iou = other ? iouOf(own, other) : 0;
      const scores = other && compareMasks(maskOf(like, own.cells), maskOf(like, other.cells));
      return {
        ...own,
        isFound,
        partner: other?.label ?? 0,
        size: own.cells.length,
        centroid: centroidOf(like.shape, own.cells),
        dice: (2 * iou) / (1 + iou),
        iou,
        hausdorff95: scores?.hausdorff95[0] ?? Infinity,
      };
    }),
  );
  const column = (name) => rows.flatMap((row) => row[name]);
  const labelColumn = (name) =>
    instances ? columnOf([truth, found], column(name)) : Uint32Array.from(column(name));
  const matched = column("iou").filter(Boolean).length / 2;
  const binary = (grid) => ({ data: Uint8Array.from(labelsOf(grid), Boolean), shape: grid.shape });
  return {
    objects: {
      count: rows.length,
      isFound: Uint8Array.from(column("isFound")),
      label: labelColumn("label"),
      value: columnOf([truth, found], column("value")),
      partner: labelColumn("partner"),
      ...Object.fromEntries(
        ["size", "centroid", "dice", "iou", "hausdorff95"].map((name) => [name, column(name)]),
      ),
    },
    matched,
    missed: sides[0].length - matched,
    extra: sides[1].length - matched,
    f1: rows.length > 0 ? (2 * matched) / rows.length : 1,
    panopticQuality: rows.length > 0 ? sum(column("iou")) / rows.length : 1,
    lesionDice: instances
      ? lesionDice(binary(truth), binary(found), options)
      : lesionDice(truth, found, options),
  };
}

export function track(frames, { maxDistance = 0 } = {}) {
  const [objects, tracks] = [[], []];
  let earlier = [];
  frames.forEach((grid, frame) => {
    const { shape, spacing = shape.map(() => 1) } = grid;
    const own = instancesOf(grid).map((one) => ({
      ...one,
      frame,
      at: centroidOf(shape, one.cells).map((n, axis) => n * spacing[axis]),
    }));
    for (const one of own) {
      const shared = earlier.map(({ cells }) => sharedBy(cells, one.cells));
      one.continues = earlier[shared.indexOf(Math.max(1, ...shared))];
    }
    const successorsOf = (before) => own.filter(({ continues }) => continues === before).length;
    const pairs = own
      .flatMap((one) =>
        earlier.map((before) => ({
          one,
          before,
          square: sum(one.at.map((n, axis) => (n - before.at[axis]) ** 2)),
        })),
      )
      .filter(({ square }) => square <= maxDistance ** 2 * (1 + 1e-12))
      .sort((a, b) => a.square - b.square);
    for (const taken of [0, 1]) {
      for (const { one, before } of pairs)
        if (!one.continues && successorsOf(before) === taken) one.continues = before;
    }
    for (const one of own) {
      const goesOn = one.continues && successorsOf(one.continues) === 1;
      one.track = goesOn
        ? one.continues.track
        : tracks.push({ first: frame, parent: one.continues?.track ?? 0 });
      tracks[one.track - 1].last = frame;
    }
    objects.push(...(earlier = own));
  });
  const columns = (rows, ...names) =>
    Object.fromEntries(names.map((name) => [name, Uint32Array.from(rows, (row) => row[name])]));
  return {
    objects: {
      count: objects.length,
      ...columns(objects, "frame", "track"),
      label: columnOf(
        frames,
        objects.map(({ label }) => label),
      ),
    },
    tracks: { count: tracks.length, ...columns(tracks, "first", "last", "parent") },
  };
}
