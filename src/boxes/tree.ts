// One tree of boxes for any kind of item: surface pixels, balls and triangles.
//
// The items are sorted along a space-filling curve, and each leaf holds a few that follow each other.
// Node 1 is the root, node n has the children 2n and 2n + 1, and the leaves are the last level. A node
// is a low and a high corner of four words, which are compared as unsigned integers. That also orders
// floats that are not negative. A kind of item plugs in its sort key and the pass that bounds a leaf.

/** The number of leaves, which is a power of two. The last ones may be empty. */
export function leavesFor(items: number, itemsPerLeaf: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(items / itemsPerLeaf, 1)));
}
