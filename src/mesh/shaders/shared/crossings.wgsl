// Counts the triangles that a ray along x crosses, exactly, as `../../kernels/crossings.ts` does.
#include "boxes.wgsl"
#include "../../../gpu/shaders/shared/wide.wgsl"

fn areaOf(u: vec3i, v: vec3i) -> Wide {
  return wideSubtract(wideMultiply(widen(u.y), widen(v.z)), wideMultiply(widen(u.z), widen(v.y)));
}

fn sideOf(area: Wide, u: vec3i, v: vec3i) -> i32 {
  let moved = select(u.z - v.z, v.y - u.y, u.z == v.z);
  return select(select(1, -1, i32(area.y) < 0), sign(moved), all(area == Wide()));
}

// The product of the area's size and x, as a signed number of 96 bits.
fn weighted(area: Wide, x: i32) -> vec3u {
  let product = tripleProduct(select(area, wideSubtract(Wide(), area), i32(area.y) < 0), u32(abs(x)));
  return select(product, tripleNegate(product), x < 0);
}

// A whole line crosses a closed mesh an even number of times, so the ray takes the shorter way out.
var<private> goesBack: bool;

fn mayCross(low: vec3f, high: vec3f, start: vec3f) -> bool {
  return all(low.yz <= start.yz) && all(start.yz < high.yz) && select((start.x < high.x), (low.x <= start.x), goesBack);
}

fn crosses(triangle: Triangle, start: vec3f) -> bool {
  let low = min(min(triangle.a, triangle.b), triangle.c);
  let high = max(max(triangle.a, triangle.b), triangle.c);
  if !mayCross(low, high, start) {
    return false;
  }
  let a = vec3i((triangle.a - start) * STEPS);
  let b = vec3i((triangle.b - start) * STEPS);
  let c = vec3i((triangle.c - start) * STEPS);
  let ofA = areaOf(b, c);
  let ofB = areaOf(c, a);
  let ofC = areaOf(a, b);
  if abs(sideOf(ofA, b, c) + sideOf(ofB, c, a) + sideOf(ofC, a, b)) != 3 {
    return false;
  }
  if start.x < low.x || start.x >= high.x {
    return true;
  }
  let ahead = tripleAdd(tripleAdd(weighted(ofA, a.x), weighted(ofB, b.x)), weighted(ofC, c.x));
  return (i32(ahead.z) >= 0 && any(ahead != vec3u())) != goesBack;
}

// The first leaf from this node on that the ray may meet, or 0.
fn nextLeaf(first: u32, start: vec3f) -> u32 {
  var node = first;
  while node != 0u {
    if !mayCross(nodes[2u * node].xyz, nodes[2u * node + 1u].xyz, start) {
      node = nodeAfter(node);
    } else if node < cube.leaves {
      node *= 2u;
    } else {
      break;
    }
  }
  return node;
}

fn crossesOddly(place: vec4f) -> bool {
  let start = stepsOf(place) * STEP;
  goesBack = 2.0 * start.x < nodes[3].x;
  var isOdd = false;
  for (var leaf = nextLeaf(1u, start); leaf != 0u; leaf = nextLeaf(nodeAfter(leaf), start)) {
    let range = positionsIn(leaf);
    for (var position = range.x; position < range.y; position++) {
      isOdd = isOdd != crosses(triangleAt(position), start);
    }
  }
  return isOdd;
}
