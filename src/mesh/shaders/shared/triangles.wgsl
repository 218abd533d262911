// The triangles of a tree, as `bound-triangles.wgsl` writes them.
#include "cube.wgsl"

var<storage> triangles: array<vec4f>;

struct Triangle {
  a: vec3f,
  b: vec3f,
  c: vec3f,
  // Twice the vector area.
  normal: vec3f,
}

fn triangleAt(position: u32) -> Triangle {
  let a = triangles[3u * position];
  let b = triangles[3u * position + 1u];
  let c = triangles[3u * position + 2u];
  return Triangle(a.xyz, b.xyz, c.xyz, vec3f(a.w, b.w, c.w));
}

// The positions of a leaf's triangles, from x up to y.
fn positionsIn(node: u32) -> vec2u {
  let first = (node - cube.leaves) * LEAF_TRIANGLES;
  return vec2u(first, min(first + LEAF_TRIANGLES, cube.triangleCount));
}

fn unitOf(vector: vec3f) -> vec3f {
  return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

fn lesser(one: vec3f, other: vec3f) -> vec3f {
  return select(one, other, dot(other, other) < dot(one, one));
}

// `start` is relative to the query, and so is the result.
fn offsetToSegment(start: vec3f, side: vec3f) -> vec3f {
  return start + side * clamp(-dot(start, side) / max(dot(side, side), 1e-30), 0.0, 1.0);
}

// The query lies on the inner side of an edge, by more than rounding could explain.
fn isWithin(start: vec3f, side: vec3f, normal: vec3f) -> bool {
  let inward = cross(normal, side);
  return -dot(inward, start) > 4.0 * STEP * dot(abs(inward), abs(start));
}

// The offset from a point to the nearest point of a triangle. The fourth lane is 1 if that is within its edges.
fn offsetTo(triangle: Triangle, point: vec3f) -> vec4f {
  let normal = unitOf(triangle.normal);
  let a = triangle.a - point;
  let b = triangle.b - point;
  let c = triangle.c - point;
  let ab = triangle.b - triangle.a;
  let bc = triangle.c - triangle.b;
  let ca = triangle.a - triangle.c;
  if isWithin(a, ab, normal) && isWithin(b, bc, normal) && isWithin(c, ca, normal) {
    return vec4f(normal * dot(normal, a), 1.0);
  }
  return vec4f(lesser(lesser(offsetToSegment(a, ab), offsetToSegment(b, bc)), offsetToSegment(c, ca)), 0.0);
}
