import assert from "node:assert/strict";
import { gridOf, hash } from "../../../bench/workloads.js";
import * as oracle from "../../oracles/pixels.js";
import { givesGrid, IMAGE, MASKS, on, seedsOf, shadesOf, VOLUME } from "../cases.js";

const LARGE = gridOf([90, 100], (x, y) => hash(x + 100 * y) % 7);

/** So many that the table is larger than the smallest binding. */
const MANY_PAIRS = Array.from({ length: 3000 }, (_, from) => [from, hash(from) % 256]);

export default {
  extremes: {
    oracle: oracle.extremes,
    cases: [on(LARGE, {}, ...MASKS, { background: 6 }, { threshold: 9 }), on(VOLUME, {})],
    compare: (found, expected) => assert.deepEqual(found, expected),
    callOptions: ["signal", "onProgress"],
    givesHostArrays: true,
  },
  relabel: {
    oracle: givesGrid(oracle.relabel),
    cases: [
      on(shadesOf(IMAGE), { map: MANY_PAIRS }, { map: MANY_PAIRS, threshold: 99 }),
      on(IMAGE, {}, { keep: [1, 3] }, { keep: [] }, { binary: true }, { background: 2 }, ...MASKS),
      on(
        IMAGE,
        {
          keep: [0, 2, 300],
          map: [
            [0, 9],
            [1, 8],
          ],
        },
        { keep: [4], invert: true },
      ),
      on(VOLUME, { keep: [2, 4], binary: true }),
    ],
  },
  combine: {
    oracle: givesGrid(oracle.combine),
    cases: [
      on([shadesOf(LARGE), LARGE], {}, { keep: "inside" }, { keep: "outside" }),
      on([VOLUME, seedsOf(VOLUME)], { keep: "outside" }),
    ],
  },
  crop: {
    oracle: oracle.crop,
    cases: [
      on(
        LARGE,
        {
          box: [
            [1, 90],
            [2, 99],
          ],
        },
        {
          box: [
            [-Infinity, 3],
            [0, Infinity],
          ],
        },
      ),
      on(VOLUME, {
        box: [
          [2, 3],
          [1, 8],
          [30, Infinity],
        ],
      }),
    ],
  },
};
