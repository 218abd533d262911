// Finds each query's nearest triangle, or with RAYS the first along its ray. One invocation per query, in the
// order of the pairs. A hit is its distance in the cube, or the square of that, and the triangle's position.
//
// The walk needs no stack. `trail` has a bit for each level above, which is set if the farther child there is still due.
#include "shared/boxes.wgsl"

struct Search {
  first: u32,
  maxDistance: f32,
}
var<uniform> search: Search;
var<storage> places: array<vec4f>;
var<storage> pairs: array<vec2u>;
var<storage, read_write> hits: array<vec2u>;

var<private> point: vec3f;
const FAR = 0x1p120f;

#if RAYS
var<storage> directions: array<vec4f>;
var<private> direction: vec3f;
var<private> inverse: vec3f;
// These take an offset to where it lies as seen along the ray.
var<private> sideways: vec3f;
var<private> upward: vec3f;

fn begin(query: u32) -> f32 {
  direction = directions[query].xyz;
  inverse = 1.0 / select(direction, vec3f(1e-18), abs(direction) < vec3f(1e-18));
  let size = abs(direction);
  let fastest = select(select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), size.y >= size.z), vec3f(1.0, 0.0, 0.0), size.x >= max(size.y, size.z));
  let slopes = direction / dot(direction, fastest);
  sideways = fastest.zxy - fastest * dot(slopes, fastest.zxy);
  upward = fastest.yzx - fastest * dot(slopes, fastest.yzx);
  return select(-1.0, search.maxDistance, directions[query].w != 0.0);
}

fn boundOf(node: u32) -> f32 {
  let low = nodes[2u * node].xyz - point;
  let high = nodes[2u * node + 1u].xyz - point;
  let slack = 4.0 * STEP * (1.0 + abs(point));
  let enter = select(low - slack, high + slack, inverse < vec3f()) * inverse;
  let leave = select(high + slack, low - slack, inverse < vec3f()) * inverse;
  let first = max(max(enter.x, enter.y), max(enter.z, 0.0));
  return select(FAR, first, first <= min(min(leave.x, leave.y), leave.z));
}

// Compares the products and does not subtract them, since a fused difference would not be the
// opposite of the one that the neighbouring triangle finds, and a ray could pass between the two.
fn sideOf(a: vec2f, b: vec2f) -> i32 {
  return i32(a.x * b.y > a.y * b.x) - i32(a.x * b.y < a.y * b.x);
}

fn measure(triangle: Triangle, least: f32) -> f32 {
  let corners = mat3x3f(triangle.a - point, triangle.b - point, triangle.c - point);
  let x = sideways * corners;
  let y = upward * corners;
  let a = vec2f(x.x, y.x);
  let b = vec2f(x.y, y.y);
  let c = vec2f(x.z, y.z);
  let sides = vec3i(sideOf(b, c), sideOf(c, a), sideOf(a, b));
  let facing = dot(triangle.normal, direction);
  if any(sides < vec3i()) == any(sides > vec3i()) || facing == 0.0 {
    return FAR;
  }
  let along = direction * corners;
  let nearest = min(min(along.x, along.y), along.z);
  let distance = clamp(dot(triangle.normal, corners[0]) / facing, nearest, max(max(along.x, along.y), along.z));
  return select(FAR, abs(distance), distance >= 0.0);
}
#else
fn begin(query: u32) -> f32 {
  return search.maxDistance * search.maxDistance;
}

fn boundOf(node: u32) -> f32 {
  return squareToNode(node, point);
}

fn measure(triangle: Triangle, least: f32) -> f32 {
  let low = min(min(triangle.a, triangle.b), triangle.c);
  if squareToBox(low, max(max(triangle.a, triangle.b), triangle.c), point) > least {
    return FAR;
  }
  let offset = offsetTo(triangle, point).xyz;
  return dot(offset, offset);
}

var<storage> order: array<vec2u>;
// So many triangles are tried, so many positions apart.
const GUESSES = 16u;
const STRIDE = 4u;

// A triangle near the query, among those around its key on the curve. Since boxes overlap, a walk
// from the root would first reach a much farther one, and take twice as long.
fn guessFor(key: u32) -> u32 {
  let last = cube.triangleCount - 1u;
  var place = 0u;
  for (var step = cube.leaves * LEAF_TRIANGLES / 2u; step >= STRIDE; step /= 2u) {
    let middle = min(place + step, last);
    place = select(place, middle, (order[middle].x >> (30u - KEY_BITS)) <= key);
  }
  let first = place - min(place, GUESSES / 2u * STRIDE);
  var guess = place;
  var least = FAR;
  for (var tried = 0u; tried < GUESSES; tried++) {
    let position = min(first + tried * STRIDE, last);
    let offset = triangles[3u * position].xyz - point;
    guess = select(guess, position, dot(offset, offset) < least);
    least = min(least, dot(offset, offset));
  }
  return guess;
}
#endif

// The next node that is due, with its trail. The node is 0 at the end.
fn onward(walk: vec2u) -> vec2u {
  return select((walk >> vec2u(firstTrailingBit(walk.y))) ^ vec2u(1u), vec2u(), walk.y == 0u);
}

// The next one that is also within `least`.
fn climb(start: vec2u, least: f32) -> vec2u {
  var walk = onward(start);
  while walk.x != 0u && boundOf(walk.x) > least {
    walk = onward(walk);
  }
  return walk;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let query = pairs[search.first + item].y;
  point = pointAt(places[query]);
  var least = begin(query);
  var best = NONE;
  var walk = vec2u(u32(places[query].w != 0.0 && least >= 0.0), 0u);
#if !RAYS
  if walk.x != 0u {
    let guess = guessFor(pairs[search.first + item].x);
    let found = measure(triangleAt(guess), least);
    best = select(NONE, guess, found <= least);
    least = min(least, found);
  }
#endif
  while walk.x != 0u {
    while walk.x != 0u && walk.x < cube.leaves {
      let bounds = vec2f(boundOf(2u * walk.x), boundOf(2u * walk.x + 1u));
      if min(bounds.x, bounds.y) <= least {
        walk = 2u * walk + vec2u(u32(bounds.y < bounds.x), u32(max(bounds.x, bounds.y) <= least));
      } else {
        walk = onward(walk);
      }
    }
    if walk.x == 0u {
      break;
    }
    let range = positionsIn(walk.x);
    for (var position = range.x; position < range.y; position++) {
      let found = measure(triangleAt(position), least);
      if found < least || (found == least && best == NONE) {
        least = found;
        best = position;
      }
    }
    walk = climb(walk, least);
  }
  hits[query] = vec2u(bitcast<u32>(least), best);
}
