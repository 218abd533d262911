// Three small jobs whose answers follow from their geometry.
import type { Engine } from "vicinal";
import { isVicinalError } from "../../core/errors.js";

const [HEIGHT, WIDTH] = [48, 72];
const SHAPE = [HEIGHT, WIDTH];

function cells(valueAt: (y: number, x: number) => number): number[] {
  return Array.from({ length: HEIGHT * WIDTH }, (_, i) =>
    valueAt(Math.floor(i / WIDTH), i % WIDTH),
  );
}

function equals(actual: ArrayLike<number>, expected: number[]): boolean {
  return actual.length === expected.length && expected.every((value, i) => actual[i] === value);
}

const CHECKS: Record<string, (engine: Engine) => Promise<boolean>> = {
  /** Squares of 5 cells a side, one in each block of 6. */
  async label(engine) {
    const expected = cells((y, x) =>
      y % 6 < 5 && x % 6 < 5 ? 1 + Math.floor(y / 6) * (WIDTH / 6) + Math.floor(x / 6) : 0,
    );
    const { labels } = await engine.label({
      data: Uint8Array.from(expected, Math.sign),
      shape: SHAPE,
    });
    return equals(labels.data, expected);
  },

  /** Two sites. */
  async distance(engine) {
    const expected = cells((y, x) =>
      Math.min((y - 3) ** 2 + (x - 7) ** 2, (y - 40) ** 2 + (x - 60) ** 2),
    );
    const mask = { data: Uint8Array.from(expected, Math.sign), shape: SHAPE };
    return equals((await engine.squaredDistanceTransform(mask)).data, expected);
  },

  /** Pairs of points, each pair far from the others. */
  async points(engine) {
    const [x, y] = [cells((_, x) => 4 * (x >> 1) + (x & 1)), cells((y) => 4 * y)];
    const tree = await engine.buildOctree(Float32Array.from(x.flatMap((_, i) => [x[i], y[i], 0])));
    try {
      const { indices } = await tree.nearest("self", { excludeSelf: true });
      const { labels } = await engine.cluster(tree, { radius: 1.5 });
      const [partners, pairs] = [x.map((_, i) => i ^ 1), x.map((_, i) => 1 + (i >> 1))];
      return equals(indices, partners) && equals(labels, pairs);
    } finally {
      tree.dispose();
    }
  },
};

/** "ok", or what went wrong, for each job. */
export async function selfTest(engine: Engine): Promise<Record<string, string>> {
  const results: Record<string, string> = {};
  for (const [job, check] of Object.entries(CHECKS)) {
    try {
      results[job] = (await check(engine)) ? "ok" : "wrong answer: please report this";
    } catch (error) {
      if (!isVicinalError(error)) throw error;
      results[job] = error.message;
    }
  }
  return results;
}
