// Union-find in global memory, safe for any number of invocations at once.
// The including pass defines `addressOf(node)`. A parent is never above its child, so every walk
// ends and a root is the lowest node of its set. Parents are touched only through atomics.

var<storage, read_write> parents: array<atomic<u32>>;

// Halves the path as it goes: a grandparent is always a valid parent.
fn findRoot(start: u32) -> u32 {
  var node = start;
  var parent = atomicLoad(&parents[addressOf(node)]);
  while parent != node {
    let grandparent = atomicLoad(&parents[addressOf(parent)]);
    if grandparent != parent {
      atomicMin(&parents[addressOf(node)], grandparent);
    }
    node = parent;
    parent = grandparent;
  }
  return node;
}

struct Union {
  // An ancestor of both nodes.
  root: u32,
  // The node that this call took from the roots, or `root` if the two were one set already.
  former: u32,
}

// Climbs from the higher of two nodes until they meet, so two nodes of one set never read its root.
// Direct3D reads an atomic by writing it, and all lanes would queue at the root of a large set.
fn unite(first: u32, second: u32) -> Union {
  // Each is a node, and the one before it on its path.
  var low = vec2u(min(first, second));
  var high = vec2u(max(first, second));
  while low.x != high.x {
    let parent = atomicLoad(&parents[addressOf(high.x)]);
    if parent == high.x {
      low = vec2u(findRoot(low.x));
      if atomicCompareExchangeWeak(&parents[addressOf(high.x)], high.x, low.x).exchanged {
        break;
      }
      continue;
    }
    if high.y != high.x {
      atomicMin(&parents[addressOf(high.y)], parent);
    }
    let climbed = vec2u(parent, high.x);
    high = select(climbed, low, parent < low.x);
    low = select(low, climbed, parent < low.x);
  }
  return Union(low.x, high.x);
}
