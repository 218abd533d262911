// The walk of `walk.wgsl` with a stack, for a bound that shrinks. A child that waits keeps its gap, so
// that it can be dropped without a look at its node. The stack is short, and a walk may overflow it.
#include "query.wgsl"

// These low bits of a gap hold a leaf's number of points, which is at most one more than the longest list.
const COUNT_BITS = 127u;

// A gap's bits, and a node or LEAF with its first position.
alias Waiting = vec2u;

var<private> stack: array<Waiting, DEPTH>;
var<private> waiting: u32;
var<private> hasOverflowed: bool;

struct Children {
  gaps: vec2f,
  // The nearer one comes first in both.
  entries: array<Waiting, 2>,
}

// Of identical points, which are in order of index, only the first `most` count.
fn entryOf(gap: f32, child: u32, isRight: bool, split: u32, most: u32) -> Waiting {
  let count = child & (IDENTICAL - 1u);
  let taken = select(count, min(count, most), (child & IDENTICAL) != 0u);
  let first = select(split - count, split, isRight);
  return Waiting((bitcast<u32>(gap) & ~COUNT_BITS) | (taken & COUNT_BITS), select(child, LEAF | first, child >= LEAF));
}

fn childrenOf(parent: u32, most: u32) -> Children {
  let pair = pairAt(parent);
  let both = vec2f(gapTo(pair.left), gapTo(pair.right));
  let isRight = both.y < both.x;
  let gaps = select(both, both.yx, isRight);
  let children = select(pair.children, pair.children.yx, isRight);
  return Children(gaps, array(entryOf(gaps.x, children.x, isRight, pair.split, most), entryOf(gaps.y, children.y, !isRight, pair.split, most)));
}

// A position in the leaf that is reached by always taking the nearer child.
fn positionNearby() -> u32 {
  var entry = Waiting();
  while entry.y < LEAF {
    entry = childrenOf(entry.y, 1u).entries[0];
  }
  return entry.y - LEAF + (entry.x & COUNT_BITS) / 2u;
}

fn startStack() {
  stack[0] = Waiting();
  waiting = 1u;
}

fn popWithin(bound: f32) -> Waiting {
  while waiting > 0u {
    waiting--;
    let entry = stack[waiting];
    if bitcast<f32>(entry.x & ~COUNT_BITS) <= bound {
      return entry;
    }
  }
  return Waiting(NONE);
}

// Moves `span` to the next leaf within the bound, or returns false when the walk is over.
fn nextLeaf(bound: f32, most: u32) -> bool {
  var entry = popWithin(bound);
  while entry.y < LEAF {
    let children = childrenOf(entry.y, most);
    if children.gaps.y <= bound {
      hasOverflowed |= waiting == DEPTH;
      waiting = min(waiting + 1u, DEPTH);
      stack[waiting - 1u] = children.entries[1];
    }
    entry = children.entries[0];
    if children.gaps.x > bound {
      entry = popWithin(bound);
    }
  }
  span.first = entry.y - LEAF;
  span.end = span.first + (entry.x & COUNT_BITS);
  return entry.y != NONE;
}
