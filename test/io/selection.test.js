// The calls on clouds that need no engine: where, select, transform and the boxes of clusters.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { select, transform, where } from "vicinal";
import { clusterColumns, uprightBoxes } from "vicinal/io";
import { dot, leastArea, minus } from "../oracles/surveys.js";
import { forAll } from "../support/checks.js";

const CLOUD = {
  positions: Float64Array.of(0, 0, 1, 1, 0, 3, 2, 5, 2, 3, -1, NaN),
  attributes: {
    classification: Uint8Array.of(2, 6, 6, 5),
    return_number: Uint8Array.of(1, 1, 2, 5),
    "M3C2 distance": Float32Array.of(0.1, 0.2, -0.3, 0.1),
    id: BigUint64Array.of(2n ** 60n, 2n ** 60n + 1n, 3n, 4n),
    colour: Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8),
  },
  meta: { format: "pcd", crs: "EPSG:2154", organised: [2, 2], offset: [0, 0, 0] },
};

const refusal = (message) => ({ name: "VicinalError", code: "invalid-input", message });

test("where reads comparisons, lists, logic and other tools' spellings", () => {
  for (const [text, flags] of Object.entries({
    "classification == 6 and z > 2": "0100",
    "classification=6||x<1&&y<0": "0110",
    "(classification = 6 or x < 1) and not y > 0": "1100",
    "Classification in (2, 5) AND !(ReturnNumber >= 5)": "1000",
    "classification not in (6)": "1001",
    "1 < z <= 2": "0010",
    "y>-1e-3": "1110",
    "z != 1": "0111",
    "-inf < z": "1110",
    "return_number == classification": "0001",
    "'M3C2 distance' == 0.1": "1001",
    "id == 1152921504606846977": "0100",
  })) {
    assert.equal(where(text)(CLOUD).join(""), flags, text);
  }
});

test("where runs no code, and names what it cannot read", () => {
  for (const [text, message] of [
    ["process.exit(1)", /has "\(" where a comparison belongs/],
    ["z >", /ends where a name or a number belongs/],
    ["z > 2,5", /has "," where "and", "or" or the end/],
    ["(z > 2", /ends where "\)"/],
    ["", /ends where/],
    ["(".repeat(5000), /nests over/],
    ["constructor > 1", /names "constructor", but the cloud has x, y, z, classification/],
    ["colour > 1", /not one number for each point/],
  ]) {
    assert.throws(() => where(text)(CLOUD), refusal(message));
  }
});

test("select keeps attributes, layout and meta, but no image's shape", () => {
  const { positions, attributes, meta } = select(CLOUD, [0, 7, true, false]);
  assert.deepEqual(positions, CLOUD.positions.slice(3, 9));
  assert.deepEqual(attributes.colour, Uint8Array.of(3, 4, 5, 6));
  assert.deepEqual(attributes.id, CLOUD.attributes.id.slice(1, 3));
  assert.deepEqual(meta, { format: "pcd", crs: "EPSG:2154", offset: [0, 0, 0] });
  assert.deepEqual(select(CLOUD.positions, [1, 0, 0, 0]), Float64Array.of(0, 0, 1));
  const padded = { positions: CLOUD.positions, stride: 4, positionOffset: 1 };
  assert.deepEqual(select(padded, [0, 1, 0]), {
    ...padded,
    positions: CLOUD.positions.slice(4, 8),
  });
  assert.equal(select(CLOUD, [0, 0, 0, 0]).attributes.colour.length, 0);
  assert.throws(() => select(CLOUD, [1]), refusal(/each of 4 points/));
});

test("transform moves points, turns normals, and loses no digits to a far shift", () => {
  const turn = [
    [0, -2, 0, 1],
    [1, 0, 0, 2],
    [0, 0, 1, 3],
    [0, 0, 0, 1],
  ];
  const [nx, ny, nz] = [3, 8, 0].map((part) => Float32Array.of(part));
  const cloud = { positions: Float32Array.of(7, 1, 2, 3), stride: 4, positionOffset: 1 };
  const moved = transform({ ...cloud, attributes: { nx, ny, nz }, meta: CLOUD.meta }, turn);
  assert.deepEqual(moved.positions, Float32Array.of(7, -3, 3, 6));
  const normal = Object.values(moved.attributes).map(([part]) => part * (5 / Math.sqrt(73)));
  assert.ok(Math.hypot(...minus(normal, [-4, 3, 0])) < 1e-6, `the normal is ${normal}`);
  assert.deepEqual([nx[0], moved.meta.offset, moved.meta.crs], [3, undefined, "EPSG:2154"]);
  const far = turn.with(1, [1, 0, 0, 5_400_000]);
  assert.deepEqual(transform(Float32Array.of(2 ** -10, 0, 0), far)[1], 5_400_000 + 2 ** -10);
  assert.throws(() => transform(cloud, turn.flat()), refusal(/4 rows of 4/));
  assert.throws(() => transform(cloud, turn.with(3, [1, 2, 3, 1])), refusal(/transposed/));
});

test("a cluster's upright box holds its points, and none is smaller", () => {
  const place = fc.oneof(
    fc.integer({ min: 0, max: 3 }),
    fc.nat(4096).map((at) => at / 1024),
  );
  const points = fc.array(fc.tuple(place, place, place, fc.nat(1)), {
    minLength: 1,
    maxLength: 40,
    size: "max",
  });
  return forAll(
    points,
    (rows) => {
      const labels = Uint32Array.from(rows, (row, at) => row[3] || at === 0);
      const positions = Float64Array.from(rows.flatMap(([x, y, z]) => [5e5 + x, 54e5 + y, z]));
      const columns = clusterColumns({ labels, count: 1 }, positions, { boxes: true });
      const box = Object.fromEntries(
        Object.entries(columns).map(([name, [value]]) => [name, value]),
      );
      const own = rows.filter((_, at) => labels[at]);
      assert.ok(Math.abs(box.length * box.width - leastArea(own.map(([x, y]) => [x, y]))) < 1e-9);
      assert.ok(box.length >= box.width && box.yaw > -Math.PI / 2 && box.yaw <= Math.PI / 2);
      const [cosine, sine] = [Math.cos(box.yaw), Math.sin(box.yaw)];
      const centre = [box.center_x - 5e5, box.center_y - 54e5, box.center_z];
      for (const [axis, side] of [
        [[cosine, sine, 0], box.length],
        [[-sine, cosine, 0], box.width],
        [[0, 0, 1], box.height],
      ]) {
        const reach = Math.max(...own.map((row) => Math.abs(dot(axis, minus(row, centre)))));
        assert.ok(Math.abs(reach - side / 2) < 1e-8, `${reach} from the centre of ${side}`);
      }
    },
    300,
  );
});

test("uprightBoxes gives each cluster's rectangle, and refuses another cloud's labels", () => {
  const positions = Float64Array.of(1, 1, 0, 3, 1, 0, 3, 7, 5, 1, 7, 0, 90, 90, 0);
  const clusters = { labels: Uint32Array.of(1, 1, 1, 1, 0), count: 2 };
  const boxes = Object.entries(uprightBoxes(clusters, positions));
  assert.deepEqual(Object.fromEntries(boxes.map(([name, values]) => [name, [...values]])), {
    x: [2, NaN],
    y: [4, NaN],
    length: [6, NaN],
    width: [2, NaN],
    yaw: [Math.PI / 2, NaN],
  });
  assert.throws(() => uprightBoxes(clusters, positions.subarray(3)), /there are 4 points/);
});
