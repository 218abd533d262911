import assert from "node:assert/strict";

/** Positive for a closed ring that runs anticlockwise. */
export function ringArea(ring) {
  const [x, y] = ring[0];
  return ring
    .slice(1)
    .reduce(
      (sum, to, at) =>
        sum + ((ring[at][0] - x) * (to[1] - y) - (ring[at][1] - y) * (to[0] - x)) / 2,
      0,
    );
}

/** Checks the edges and the areas against the oracle's, and that each polygon is one simple outer ring with holes. */
export function assertFootprints(
  { count, label, polygonOffsets, ringOffsets, pointOffsets, xy },
  expected,
) {
  const within = (offsets, at) =>
    Array.from({ length: offsets[at + 1] - offsets[at] }, (_, step) => offsets[at] + step);
  assert.deepEqual([count, ...label], [expected.length, ...expected.map((_, row) => row + 1)]);
  for (const [row, { area, edges }] of expected.entries()) {
    const polygons = within(polygonOffsets, row).map((polygon) =>
      within(ringOffsets, polygon).map((ring) =>
        within(pointOffsets, ring).map((point) => [xy[2 * point], xy[2 * point + 1]]),
      ),
    );
    const rings = polygons.flat();
    assert.deepEqual(
      rings.flatMap((ring) => ring.slice(1).map((to, at) => `${ring[at]} ${to}`)).sort(),
      edges,
    );
    assert.ok(Math.abs(rings.reduce((sum, ring) => sum + ringArea(ring), 0) - area) < 1e-9);
    for (const own of polygons)
      assert.deepEqual(
        own.map((ring) => ringArea(ring) > 0),
        own.map((_, at) => at === 0),
      );
    for (const ring of rings) assert.equal(new Set(ring.map(String)).size, ring.length - 1);
  }
}
