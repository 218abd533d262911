// Finds for each pixel the widest ball that covers it, in a tree whose points are centres with their
// squares. A packet of 16 pixels of a row shares one search, and skips the nodes that can raise none.
//
// Boxes alone are too loose for wide balls that all end at one wall. So a node also has a site on that
// wall, and an excess: no ball's square is above its centre's squared distance to the site by more. A
// ball can then cover only the pixels that are hardly farther from its centre than the site is.
import { u32At } from "../../cpu/kernels/access";
import { reachOf, squaresToDiameters } from "./balls";
import { LEAF_CELLS, TASK_PIXELS } from "./layout";
import { depth, height, leaves, nodes, pointCount, points, sites } from "./uniforms";
import { weightX, weightY, weightZ, width } from "./uniforms";

const PACKET: i32 = 16;

/** The square of a pixel that is not to be raised. */
const SETTLED: u32 = u32.MAX_VALUE;

@unmanaged
class Packet {
  z: i32;
  y: i32;
  x: i32;
  /** The address of the ball that last raised a pixel, which the next packet tries first. */
  lastBall: usize;
}

/** A packet's squares follow it in the scratch. */
const SQUARES: usize = 16;

// @inline
function gapTo(own: i32, low: usize, high: usize): f64 {
  return f64(max(max(load<i32>(low) - own, own - load<i32>(high)), 0));
}

/** The mask of the pixels that a ball would raise, were it anywhere in a box and of the box's highest square. */
// @inline
function raisedBy(packet: Packet, low: usize, high: usize): u32 {
  const square = v128.load32_splat(high, 12);
  const at = changetype<usize>(packet) + SQUARES;
  const lower = i8x16.bitmask(
    i8x16.narrow_i16x8_s(
      i16x8.narrow_i32x4_s(
        i32x4.lt_u(v128.load(at), square),
        i32x4.lt_u(v128.load(at, 16), square),
      ),
      i16x8.narrow_i32x4_s(
        i32x4.lt_u(v128.load(at, 32), square),
        i32x4.lt_u(v128.load(at, 48), square),
      ),
    ),
  );
  if (lower == 0) return 0;
  const z = gapTo(packet.z, low, high);
  const y = gapTo(packet.y, low + 4, high + 4);
  const room = f64(u32At(high, 3) - 1) - weightZ * z * z - weightY * y * y;
  if (room < 0) return 0;
  const half = reachOf(room, weightX);
  const first = min(max(load<i32>(low, 8) - packet.x - half, 0), PACKET);
  const end = min(max(load<i32>(high, 8) - packet.x + half + 1, 0), PACKET);
  return lower & ((1 << end) - (1 << first));
}

// @inline
function tryBall(packet: Packet, ball: usize): void {
  let raised = raisedBy(packet, ball, ball);
  if (raised != 0) packet.lastBall = ball;
  for (; raised != 0; raised &= raised - 1) {
    store<u32>(changetype<usize>(packet) + 4 * ctz(raised), u32At(ball, 3), SQUARES);
  }
}

/** More than the relative error of the float32 sums below, by which each is moved to the safe side. */
const ROUNDING: f32 = 1e-6;

/** On one axis, the least by which the square to `own` exceeds that to `site`, from `low` to `high`. */
// @inline
function leastGain(own: v128, site: v128, low: v128, high: v128, weight: v128): v128 {
  const centre = v128.bitselect(low, high, i32x4.gt_s(site, own));
  const sum = i32x4.add(i32x4.sub(centre, own), i32x4.sub(centre, site));
  const product = f32x4.mul(
    f32x4.convert_i32x4_s(i32x4.sub(site, own)),
    f32x4.convert_i32x4_s(sum),
  );
  const gain = f32x4.mul(product, weight);
  return f32x4.sub(gain, f32x4.mul(f32x4.abs(gain), f32x4.splat(ROUNDING)));
}

/** The gains on z, y and x for a box that is given by the addresses of its corners. */
// @inline
function leastGains(own: v128, site: v128, low: usize, high: usize): v128 {
  const weights = f32x4(f32(weightZ), f32(weightY), f32(weightX), 0);
  return leastGain(own, site, v128.load(low), v128.load(high), weights);
}

// @inline
function excessAfter(excess: f32, gains: v128): f32 {
  const gain =
    f32x4.extract_lane(gains, 0) + f32x4.extract_lane(gains, 1) + f32x4.extract_lane(gains, 2);
  return excess + abs(excess) * ROUNDING - gain;
}

/** Finds each node's excess. The leaves have their sites, and a node takes that of its wider child. */
export function boundExcesses(): void {
  for (let node: u32 = 2 * leaves - 1; node > 0; node--) {
    const own = sites + 16 * node;
    let excess: f32 = -f32.MAX_VALUE;
    if (node < leaves) {
      const wider = widerChildOf(node);
      const box = nodes + 32 * (wider ^ 1);
      const other = sites + 16 * (wider ^ 1);
      v128.store(own, v128.load(sites + 16 * wider));
      if (u32At(box, 7) == 0) continue;
      const gains = leastGains(v128.load(own), v128.load(other), box, box + 16);
      excess = max(load<f32>(own, 12), excessAfter(load<f32>(other, 12), gains));
    } else {
      const first = (node - leaves) * LEAF_CELLS;
      for (let at = first; at < min(first + LEAF_CELLS, pointCount); at++) {
        const ball = points + 16 * at;
        const gains = leastGains(v128.load(own), v128.load(ball), ball, ball);
        excess = max(excess, excessAfter(f32(u32At(ball, 3)), gains));
      }
    }
    store<f32>(own, excess, 12);
  }
}

// @inline
function widerChildOf(node: u32): u32 {
  return 2 * node + u32(u32At(nodes + 64 * node, 15) > u32At(nodes + 64 * node, 7));
}

/** Whether one of the pixels in a mask is near enough to a node, by its site. */
// @inline
function isNearEnough(packet: Packet, node: u32, pixels: u32): bool {
  const box = nodes + 32 * node;
  const site = sites + 16 * node;
  const own = i32x4(packet.z, packet.y, load<i32>(site, 8), 0);
  const room = f32x4.splat(
    excessAfter(load<f32>(site, 12), leastGains(own, v128.load(site), box, box + 16)),
  );
  const weight = f32x4.splat(f32(weightX));
  const siteX = v128.load32_splat(site, 8);
  const low = v128.load32_splat(box, 8);
  const high = v128.load32_splat(box, 24);
  let x = i32x4.add(i32x4.splat(packet.x), i32x4(0, 1, 2, 3));
  for (; pixels != 0; pixels >>= 4, x = i32x4.add(x, i32x4.splat(4))) {
    if (pixels & i32x4.bitmask(f32x4.lt(leastGain(x, siteX, low, high, weight), room))) return true;
  }
  return false;
}

/** Visits the child with the wider ball first. Each bit of `trail` is a level whose other child waits. */
function searchTree(packet: Packet): void {
  let node: u32 = 1;
  let trail: u32 = 0;
  tryBall(packet, packet.lastBall);
  while (true) {
    const pixels = raisedBy(packet, nodes + 32 * node, nodes + 32 * node + 16);
    if (pixels != 0 && isNearEnough(packet, node, pixels)) {
      if (node < leaves) {
        node = widerChildOf(node);
        trail = 2 * trail + 1;
        continue;
      }
      const first = (node - leaves) * LEAF_CELLS;
      const end = points + 16 * min(first + LEAF_CELLS, pointCount);
      for (let ball = points + 16 * first; ball < end; ball += 16) tryBall(packet, ball);
    }
    if (trail == 0) return;
    node = (node >> ctz(trail)) ^ 1;
    trail = (trail >> ctz(trail)) ^ 1;
  }
}

/** The slot holds the squared distances of the task's pixels, and gets their thickness. */
export function searchBalls(task: i32, slot: usize, scratch: usize): void {
  const packet = changetype<Packet>(scratch);
  const first = task * TASK_PIXELS;
  const count = min<i32>(TASK_PIXELS, depth * height * width - first);
  packet.lastBall = points;
  for (let done = 0; done < count;) {
    const row = (first + done) / width;
    packet.z = row / height;
    packet.y = row % height;
    packet.x = first + done - row * width;
    const pixels = min(min(width - packet.x, count - done), PACKET);
    for (let pixel = 0; pixel < PACKET; pixel++) {
      const own = pixel < pixels ? u32At(slot, done + pixel) : 0;
      store<u32>(scratch + 4 * pixel, own == 0 ? SETTLED : own, SQUARES);
    }
    searchTree(packet);
    for (let pixel = 0; pixel < pixels; pixel++, done++) {
      const found = u32At(scratch + SQUARES, pixel);
      store<u32>(slot + 4 * done, found == SETTLED ? 0 : found);
    }
  }
  squaresToDiameters(slot, 4 * count);
}
