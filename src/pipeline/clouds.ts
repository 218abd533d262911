// The points of a cloud that a step works on, and the attributes that it adds.
import type { Cloud, Coordinates } from "../core/cloud.js";
import { described, list, type OptionsOf, text } from "../core/declarations.js";
import { invalid, invalidOption } from "../core/errors.js";
import { valueRange } from "../core/mask.js";
import type { CloudFile } from "../io/cloud-types.js";
import { refuseDegrees } from "../io/crs/degrees.js";
import { stretched, verticalStretch } from "../io/crs/stretch.js";
import { excludedPoints } from "../io/survey/excluded.js";
import { blanked, compacted, inBoth, inverted } from "../io/survey/masks.js";
import { select } from "../points/select.js";
import { where } from "../points/where.js";
import type { StepRun } from "./step.js";
import { counted } from "./text.js";
import type { CloudValue } from "./values.js";

export const SELECTION = {
  where: described(
    {
      ...text(),
      check: (name: string, condition: unknown) => (
        where(text().check(name, condition)),
        condition as string
      ),
    },
    'Uses only the points that meet this condition, such as "classification == 6 and z > 2".',
  ),
  box: described(
    {
      ...list(valueRange()),
      check(name: string, value: unknown) {
        const ranges = list(valueRange()).check(name, value);
        if (ranges.length === 2 || ranges.length === 3) return ranges;
        throw invalidOption(
          name,
          "must be MIN:MAX for x and y, and perhaps z, such as 0:50,-20:20",
        );
      },
    },
    "Uses only the points in these ranges of x and y, and perhaps of z, inclusive.",
  ),
};

export function both(first: string | undefined, second: string | undefined): string | undefined {
  return first && second ? `(${first}) and (${second})` : (first ?? second);
}

function boxCondition(box: OptionsOf<typeof SELECTION>["box"]): string | undefined {
  return box?.map((ends, axis) => ends.join(` <= ${"xyz"[axis]} <= `)).join(" and ");
}

export function conditionOf(selection: OptionsOf<typeof SELECTION>): string | undefined {
  return both(boxCondition(selection.box), selection.where);
}

/** Narrows the cloud's selection. */
export function selected(cloud: CloudValue, selection: OptionsOf<typeof SELECTION>): CloudValue {
  const condition = conditionOf(selection);
  if (condition === undefined) return cloud;
  const meets = where(condition)(cloud.file);
  const chosen = inBoth(cloud.chosen, meets)!;
  if (!chosen.includes(1)) {
    throw invalid(
      `none of the ${counted(chosen.length, "point")} of ${cloud.path} has ${condition}: vicinal info gives its extent and classes`,
    );
  }
  const conditions = {
    where: both(cloud.where, selection.where),
    box: both(cloud.box, boxCondition(selection.box)),
  };
  return { ...cloud, ...conditions, chosen, keepsAll: false };
}

/** The cloud with only some of its points. */
export function withPoints(cloud: CloudValue, keep: Uint8Array): CloudValue {
  const [standing, keepsClass] = [cloud.standing, cloud.keepsClass].map((flags) =>
    flags?.filter((_, at) => keep[at]),
  );
  return {
    ...cloud,
    file: select(cloud.file, keep),
    chosen: undefined,
    standing,
    keepsClass,
    clusters: undefined,
    draw: undefined,
  };
}

/** For a step whose points are no longer the vertices of the mesh that it was given. */
export function withoutFaces(cloud: CloudValue, run: StepRun): CloudValue {
  const { indices, ...file } = cloud.file;
  if (indices) run.hint("this is a mesh: its vertices were used, and its faces left out");
  return { ...cloud, file };
}

/** The cloud without the points that its selection leaves out. */
export function cropped(cloud: CloudValue): CloudValue {
  return cloud.chosen ? withPoints(cloud, cloud.chosen) : cloud;
}

/** They replace attributes of the same names, so that a step can run again on its own output. */
export function withAttributes(
  cloud: CloudValue,
  attributes: CloudFile["attributes"],
  more?: Partial<CloudValue>,
): CloudValue {
  const file = { ...cloud.file, attributes: { ...cloud.file.attributes, ...attributes } };
  return {
    ...cloud,
    file,
    keepsAll: true,
    added: [...new Set([...cloud.added, ...Object.keys(attributes)])],
    ...more,
  };
}

/** The points that are chosen, and are neither withheld nor noise. */
function usableOf({ file, where, chosen, path }: CloudValue): Uint8Array | undefined {
  const excluded = excludedPoints(file, where);
  if (!excluded) return chosen;
  const usable = inBoth(inverted(excluded), chosen)!;
  for (let point = 0; point < usable.length; point++) {
    if (usable[point] && !Number.isNaN(file.positions[3 * point])) return usable;
  }
  throw invalid(
    (name) =>
      `all chosen points of ${path} are withheld or noise: to use them, name both attributes, ` +
      `as in ${name("where")} "withheld >= 0 and classification >= 0"`,
  );
}

/** 1 for each point that enters computations, or undefined if all do. */
function activeOf(cloud: CloudValue): Uint8Array | undefined {
  return inBoth(usableOf(cloud), cloud.standing);
}

/** The file's xyz, with NaN for the points that enter no computation. */
export function positionsOf(cloud: CloudValue): Coordinates {
  return blanked(cloud.file.positions, activeOf(cloud));
}

function forDistances({ file, dimensions }: CloudValue, positions: Coordinates): Cloud {
  if (dimensions !== 2) refuseDegrees(file);
  return { positions: stretched(positions, verticalStretch(file.meta)), stride: 3, dimensions };
}

/** The same, for work that measures distances: z is in the unit of x and y, and degrees are refused. */
export function pointsOf(cloud: CloudValue): Cloud {
  return forDistances(cloud, positionsOf(cloud));
}

interface ActivePoints {
  readonly points: Cloud;
  readonly active?: Uint8Array;
}

/** A result that is kept between runs gives the same arrays each time, so that their tree can be kept too. */
const ACTIVE_POINTS = new WeakMap<CloudValue, ActivePoints>();

/**
 * Like `pointsOf`, but the points that enter no computation are left out, which is less to copy.
 * `active` then has 1 for each of the file's points that is there.
 */
export function activePointsOf(cloud: CloudValue): ActivePoints {
  if (!ACTIVE_POINTS.has(cloud)) {
    const active = activeOf(cloud);
    ACTIVE_POINTS.set(cloud, {
      points: forDistances(cloud, compacted(cloud.file.positions, active)),
      active,
    });
  }
  return ACTIVE_POINTS.get(cloud)!;
}

/** For work whose result is in the file's own coordinates, as a matrix is, and so cannot convert z. */
export function storedPointsOf(cloud: CloudValue, run: StepRun): Coordinates {
  const [positions, { meta }] = [positionsOf(cloud), cloud.file];
  refuseDegrees(cloud.file);
  if (verticalStretch(meta) !== 1) {
    run.hint(
      `x and y are in ${meta.unit ?? "m"}, but z is in ${meta.verticalUnit}: the result is in ` +
        "these coordinates as they are stored, so a length is in the unit of its direction",
    );
  }
  return positions;
}

/**
 * The file's xyz within the selection's box. The ground and planes are found among all of these, since
 * the condition may well have left theirs out. Withheld points and noise count only if it chooses them.
 * `keep` narrows the scene further.
 */
export function sceneOf(
  cloud: Pick<CloudValue, "file" | "box" | "where">,
  keep?: Uint8Array,
): Coordinates {
  const { file, box, where: condition } = cloud;
  const excluded = excludedPoints(file);
  let usable = excluded && inverted(excluded);
  if (usable && condition !== undefined) {
    const [chosen, unnamed] = [where(condition)(file), excludedPoints(file, condition)];
    usable = usable.map((flag, at) => flag | (unnamed?.[at] ? 0 : chosen[at]));
  }
  const inBox = box === undefined ? undefined : where(box)(file);
  return blanked(file.positions, inBoth(inBoth(usable, inBox), keep));
}
