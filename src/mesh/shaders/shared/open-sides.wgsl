// Tells the sides of an open mesh, as `../../kernels/sides.ts` does.
#include "boxes.wgsl"

var<storage> turns: array<f32>;

const PI = 3.14159265;
const TOUCHING = 4.0 * STEP;

// The built-in function may be imprecise, and is undefined on the y axis.
fn angleOf(y: f32, x: f32) -> f32 {
  let sides = abs(vec2f(x, y)) / max(max(abs(x), abs(y)), 1e-37);
  let half = sides.y / max(length(sides) + sides.x, 1e-37);
  let tangent = half / (1.0 + sqrt(1.0 + half * half));
  var sum = 0.0;
  for (var power = 17.0; power > 0.0; power -= 2.0) {
    sum = 1.0 / power - tangent * tangent * sum;
  }
  return sign(y) * select(4.0 * tangent * sum, PI - 4.0 * tangent * sum, x < 0.0);
}

// The angle that a triangle has around a point of its rim.
fn angleAround(triangle: Triangle, point: vec3f) -> f32 {
  let ab = triangle.b - triangle.a;
  let bc = triangle.c - triangle.b;
  let ca = triangle.a - triangle.c;
  let isAt = vec3f(distance(triangle.a, point), distance(triangle.b, point), distance(triangle.c, point)) <= vec3f(TOUCHING);
  let cosine = -select(select(dot(ab, ca), dot(bc, ab), isAt.y), dot(ca, bc), isAt.z);
  return select(PI, angleOf(length(triangle.normal), cosine), any(isAt));
}

fn sumNormalsAt(point: vec3f) -> vec3f {
  var sum = vec3f();
  var node = 1u;
  while node != 0u {
    if squareToNode(node, point) <= TOUCHING * TOUCHING {
      if node < cube.leaves {
        node *= 2u;
        continue;
      }
      let range = positionsIn(node);
      for (var position = range.x; position < range.y; position++) {
        let triangle = triangleAt(position);
        if length(offsetTo(triangle, point).xyz) <= TOUCHING {
          sum += unitOf(triangle.normal) * turns[position] * angleAround(triangle, point);
        }
      }
    }
    node = nodeAfter(node);
  }
  return sum;
}

fn isBehind(position: u32, point: vec3f) -> bool {
  let triangle = triangleAt(position);
  let offset = offsetTo(triangle, point);
  if offset.w != 0.0 {
    return turns[position] * dot(unitOf(triangle.normal), offset.xyz) > 0.0;
  }
  // The nearest point is found again from close by, where it is not rounded by the query's distance.
  let near = point + offset.xyz;
  return dot(sumNormalsAt(near + offsetTo(triangle, near).xyz), offset.xyz) > 0.0;
}
