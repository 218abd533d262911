// The rim of an open mesh, as one closed path. It goes around each loop of the rim in turn, and then back
// along the steps from loop to loop, which so cancel. A binary tree lies over the path. Each node has a ball
// around its part, the vector area between that part and its chord, and the length of rim in it. The path's
// points follow the nodes, each with the length of the rim's edge that ends there, or 0 after a step.
import { setU32, u32At } from "../../cpu/kernels/access";
import { hashOf, lengthOf, normalOf } from "./lattice";
import { LEAF_EDGES } from "./layout";
import { areEqual, endOf, startOf } from "./pieces";
import { rim, rimLeaves } from "./uniforms";
import { NONE } from "./walk";

// @inline
export function pathAt(place: u32): usize {
  return rim + 64 * rimLeaves + 16 * place;
}

/** A node's part of the path has this many edges. */
// @inline
export function edgesIn(node: u32): u32 {
  return (LEAF_EDGES * rimLeaves) >> (31 - clz(node));
}

// @inline
export function firstEdgeIn(node: u32): u32 {
  return node * edgesIn(node) - LEAF_EDGES * rimLeaves;
}

/** An edge is twice its side, plus 1 if it runs against that. Flipping the bit gives the other end. */
// @inline
function tailOf(edge: u32): v128 {
  return edge & 1 ? endOf(edge >> 1) : startOf(edge >> 1);
}

/** Takes an edge that starts at this point out of its bucket, or returns `NONE`. */
function takeEdge(point: v128, edges: usize, links: usize, buckets: usize, mask: u32): u32 {
  for (let link = buckets + 4 * (u32(hashOf(point)) & mask); load<u32>(link) != NONE;) {
    const at = load<u32>(link);
    if (areEqual(tailOf(u32At(edges, at)), point)) {
      store<u32>(link, u32At(links, at));
      return u32At(edges, at);
    }
    link = links + 4 * at;
  }
  return NONE;
}

/** As many edges enter each point as leave it, so a loop ends where it began. `scratch` has `3 * room` words. */
export function traceRim(edges: usize, count: u32, scratch: usize, room: u32): void {
  const links = scratch + 4 * room;
  const loopStarts = scratch + 8 * room;
  memory.fill(scratch, 0xff, 4 * room);
  for (let at: u32 = 0; at < count; at++) {
    const bucket = u32(hashOf(tailOf(u32At(edges, at)))) & (room - 1);
    setU32(links, at, u32At(scratch, bucket));
    setU32(scratch, bucket, at);
  }
  let length: u32 = 0;
  let loops: u32 = 0;
  for (let at: u32 = 0; at < count; at++) {
    let edge = takeEdge(tailOf(u32At(edges, at)), edges, links, scratch, room - 1);
    if (edge == NONE) continue;
    setU32(loopStarts, loops++, length);
    v128.store(pathAt(length++), tailOf(edge));
    for (; edge != NONE; edge = takeEdge(tailOf(edge ^ 1), edges, links, scratch, room - 1)) {
      const side = lengthOf(f32x4.sub(tailOf(edge ^ 1), tailOf(edge)));
      v128.store(pathAt(length++), f32x4.replace_lane(tailOf(edge ^ 1), 3, side));
    }
  }
  for (; length <= LEAF_EDGES * rimLeaves; length++) {
    if (loops > 1) loops--;
    v128.store(pathAt(length), v128.load(pathAt(u32At(loopStarts, loops - 1))));
  }
}

export function boundRim(): void {
  for (let node: u32 = 1; node < 2 * rimLeaves; node++) {
    const first = pathAt(firstEdgeIn(node));
    const start = v128.load(first);
    let low = start;
    let high = start;
    let area = f32x4.splat(0);
    let length: f64 = 0;
    for (let at = first; at < first + 16 * edgesIn(node); at += 16) {
      low = f32x4.pmin(low, v128.load(at, 16));
      high = f32x4.pmax(high, v128.load(at, 16));
      area = f32x4.add(area, normalOf(start, v128.load(at), v128.load(at, 16)));
      length += load<f32>(at, 28);
    }
    const centre = f32x4.mul(f32x4.add(low, high), f32x4.splat(0.5));
    // The ball is a little larger, for rounding.
    const radius = 0.501 * lengthOf(f32x4.sub(high, low)) + 1e-6;
    v128.store(rim + 32 * node, f32x4.replace_lane(centre, 3, f32(radius)));
    v128.store(rim + 32 * node, f32x4.mul(area, f32x4.splat(0.5)), 16);
    store<f32>(rim + 32 * node, f32(length), 28);
  }
}
