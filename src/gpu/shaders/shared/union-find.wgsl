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
  root: u32,
  // The node that this call took from the roots, or `root` if the two were one set already.
  former: u32,
}

fn unite(first: u32, second: u32) -> Union {
  var joined = Union(first, second);
  loop {
    let a = findRoot(joined.root);
    let b = findRoot(joined.former);
    joined = Union(min(a, b), max(a, b));
    if a == b {
      break;
    }
    if atomicCompareExchangeWeak(&parents[addressOf(joined.former)], joined.former, joined.root).exchanged {
      break;
    }
  }
  return joined;
}
