// The stackless walk, nearest child first. The including pass defines `judge(left, right)`,
// `isWhole(box)` for a node that it takes without looking inside, and WINDOWED, to keep to the
// positions in `window`.
//
// A bit for each node on the way down says whether its further child may still be wanted. On the
// way up, the node is judged again and the side that the walk comes from tells what is left to do.
// The bits thus only save work, and any that are lost below 32 levels come back as 1.
#include "children.wgsl"

const FROM_ABOVE = 2u;

var<private> node: u32;
var<private> cameFrom: u32 = FROM_ABOVE;
var<private> trail: u32;
var<private> lostTrail: u32;
var<private> window: vec2u;

// The variables start out this way, so only a further walk needs it.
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
