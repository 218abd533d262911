// The stackless walk, nearest child first. The including pass defines `judge(left, right)`,
// `isWhole(box)` for a node that it takes without looking inside, and WINDOWED, to keep to the
// positions in `window`.
//
// A bit for each node on the way down says whether its further child may still be wanted. On the
// way up, the node is judged again and the side that the walk comes from tells what is left to do.
// The bits thus only save work, and any that are lost below 32 levels come back as 1.
#include "nodes.wgsl"
#include "points.wgsl"

var<storage> nodes: array<vec4u>;

struct Box {
  low: vec3f,
  high: vec3f,
}

// What a node says about its two children.
struct Pair {
  left: Box,
  right: Box,
  children: vec2u,
  split: u32,
}

struct Verdict {
  wanted: vec2<bool>,
  // The order of the two children, which must be the same each time that a node is judged.
  isRightNearer: bool,
}

// Positions that the walk has come to: a leaf, or a whole node.
struct Span {
  first: u32,
  end: u32,
  isIdentical: bool,
  isWhole: bool,
}

const FROM_ABOVE = 2u;

var<private> node: u32;
var<private> cameFrom: u32;
var<private> trail: u32;
var<private> lostTrail: u32;
var<private> span: Span;
var<private> window: vec2u;

fn pairAt(parent: u32) -> Pair {
  let words = array(nodes[4u * parent], nodes[4u * parent + 1u], nodes[4u * parent + 2u], nodes[4u * parent + 3u]);
  let left = Box(bitcast<vec3f>(words[0].xyz), bitcast<vec3f>(words[1].xyz));
  let right = Box(bitcast<vec3f>(words[2].xyz), bitcast<vec3f>(words[3].xyz));
  return Pair(left, right, vec2u(words[0].w, words[2].w), words[1].w);
}

fn startWalk() {
  node = 0u;
  cameFrom = FROM_ABOVE;
  trail = 0u;
  lostTrail = 0u;
  span = Span();
}

fn spanOf(child: u32, isRight: bool, split: u32) -> Span {
  if child < LEAF {
    let ends = nodes[4u * tree.nodeCount + child];
    return Span(ends.x, ends.y, false, true);
  }
  let count = child & (IDENTICAL - 1u);
  let first = select(split - count, split, isRight);
  return Span(first, first + count, (child & IDENTICAL) != 0u, false);
}

// Moves `span` on, or returns false when the walk is over.
fn nextSpan() -> bool {
  loop {
    while cameFrom != FROM_ABOVE && (trail & 1u) == 0u {
      if (trail | lostTrail) == 0u || node == 0u {
        return false;
      }
      let link = nodes[4u * node + 3u].w;
      node = link / 2u;
      cameFrom = link % 2u;
      trail = (trail >> 1u) | lostTrail;
    }
    let pair = pairAt(node);
    let left = pair.left;
    let right = pair.right;
    let split = pair.split;
    let verdict = judge(left, right);
    var wanted = verdict.wanted;
    if WINDOWED {
      wanted &= vec2(window.x < split, split < window.y);
    }
    let inOrder = select(wanted, wanted.yx, verdict.isRightNearer);
    let takesNearer = (cameFrom == FROM_ABOVE) & inOrder.x;
    let hasFurther = (cameFrom != u32(!verdict.isRightNearer)) & inOrder.y;
    let isRight = takesNearer == verdict.isRightNearer;
    trail = (trail & ~1u) | u32(takesNearer & hasFurther);
    cameFrom = u32(isRight);
    if takesNearer | hasFurther {
      let child = select(pair.children.x, pair.children.y, isRight);
      if child >= LEAF || isWhole(Box(select(left.low, right.low, isRight), select(left.high, right.high, isRight))) {
        span = spanOf(child, isRight, split);
        break;
      }
      lostTrail |= trail & 0x80000000u;
      trail <<= 1u;
      node = child;
      cameFrom = FROM_ABOVE;
    }
  }
  return true;
}
