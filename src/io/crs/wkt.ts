// The horizontal and the vertical system within a WKT of version 1 or 2.
import { unitOfLength } from "./units.js";

interface Node {
  readonly keyword: string;
  /** The texts, numbers and words between its brackets. */
  readonly values: string[];
  readonly children: Node[];
  readonly start: number;
  end: number;
}

export interface System {
  /** The part of the WKT that this node spans. */
  readonly text: string;
  readonly code: number | undefined;
  readonly unit: string | undefined;
}

/** The nodes in the order in which they open. */
function parseNodes(wkt: string): Node[] {
  const [all, open]: Node[][] = [[], []];
  for (const match of wkt.matchAll(/"([^"]*)"|([^\s,"[\]()]+)\s*([[(])?|[\])]/g)) {
    const { 1: quoted, 2: word, 3: bracket, index } = match;
    if (bracket) {
      const keyword = word.toUpperCase();
      const node = { keyword, values: [], children: [], start: index, end: wkt.length };
      open.at(-1)?.children.push(node);
      open.push(node);
      all.push(node);
    } else if ((quoted ?? word) !== undefined) open.at(-1)?.values.push(quoted ?? word);
    else if (open.length > 0) open.pop()!.end = index + 1;
  }
  return all;
}

function childOf(node: Node | undefined, keyword: RegExp): Node | undefined {
  return node?.children.find((child) => keyword.test(child.keyword));
}

const UNIT_SPELLINGS: [unit: string, spelling: RegExp][] = [
  ["m", /^met(er|re)/i],
  ["US ft", /survey f|foot_us$/i],
  ["ft", /f(oo|ee)t/i],
];

/** A unit follows the axes, or stands within each of them. */
function lengthUnitOf(system: Node, axis: number): string | undefined {
  const axes = system.children.filter(({ keyword }) => keyword === "AXIS");
  const unit = childOf(axes[axis], /^(LENGTH)?UNIT$/) ?? childOf(system, /^(LENGTH)?UNIT$/);
  const [name = "", metres] = unit?.values ?? [];
  const spelt = UNIT_SPELLINGS.find(([, spelling]) => spelling.test(name));
  return spelt?.[0] ?? unitOfLength(Number(metres));
}

const HORIZONTAL =
  /^((PROJ|GEOG|GEOC|LOCAL_)CS|(PROJ(ECTED)?|GEOG(RAPHIC)?|GEOD(ETIC)?|ENG(INEERING)?)CRS)$/;
const VERTICAL = /^VERT(_CS|CS|CRS|ICALCRS)$/;

function isGeographic(system: Node): boolean {
  const isEllipsoidal = /^ellipsoidal$/i.test(childOf(system, /^CS$/)?.values[0] ?? "");
  return system.keyword.startsWith("GEOG") || isEllipsoidal;
}

export function systemsIn(wkt: string): { horizontal?: System; vertical?: System } {
  const nodes = parseNodes(wkt);
  // A BOUNDCRS also holds the target of a transformation, which the coordinates are not in.
  const targets = nodes.filter(({ keyword }) => keyword === "TARGETCRS").slice(0, 2);
  const [across, up] = [HORIZONTAL, VERTICAL].map((kind) =>
    nodes.find(
      ({ keyword, start }) =>
        kind.test(keyword) && !targets.some((node) => node.start < start && start < node.end),
    ),
  );
  const describe = (system: Node, unit: string | undefined): System => {
    const [authority, code] = childOf(system, /^(AUTHORITY|ID)$/)?.values ?? [];
    const text = wkt.slice(system.start, system.end);
    return { text, unit, code: (authority === "EPSG" && Number(code)) || undefined };
  };
  return {
    horizontal:
      across && describe(across, isGeographic(across) ? "degree" : lengthUnitOf(across, 0)),
    vertical: up && describe(up, lengthUnitOf(up, 0)),
  };
}
