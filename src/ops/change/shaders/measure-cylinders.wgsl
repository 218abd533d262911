// Writes for each core the number of points in its cylinder, their mean along its normal, and their
// variance. Lengths are in units of the cylinder's radius.
#include "../../../points/shaders/shared/query.wgsl"
#include "../../../points/shaders/shared/walk.wgsl"

struct Cylinder {
  // From the frame's units to the cylinder's.
  scale: f32,
  depth: f32,
}
var<uniform> cylinder: Cylinder;
var<storage> normals: array<u32>;
var<storage, read_write> moments: array<f32>;

const WINDOWED = false;
// Keeps the squares of strays finite.
const FAR = 0x1p60f;

var<private> normal: vec3f;

fn scaled(offset: vec3f) -> vec3f {
  let limit = min(FAR / cylinder.scale, FARTHEST);
  return clamp(offset, vec3f(-limit), vec3f(limit)) * cylinder.scale;
}

// The box is measured along the axis, and along the way from the axis to its middle.
fn mayReach(box: Box) -> bool {
  let low = scaled(box.low - query);
  let high = scaled(box.high - query);
  let middle = 0.5 * (low + high);
  let slack = blur * cylinder.scale + 0x1p-19f * dot(abs(low) + abs(high), vec3f(1.0));
  let half = 0.5 * (high - low) + slack;
  let along = dot(middle, normal);
  let aside = middle - along * normal;
  let apart = length(aside);
  return all(low <= high) && abs(along) - dot(half, abs(normal)) <= cylinder.depth && apart * (apart - 1.0 - slack) <= dot(half, abs(aside) + slack);
}

fn judge(left: Box, right: Box) -> Verdict {
  return Verdict(vec2(mayReach(left), mayReach(right)), false);
}

fn isWhole(box: Box) -> bool {
  return false;
}

@compute @workgroup_size(LANES)
fn main(invocation: Invocation) {
  if slotOf(invocation) >= search.end {
    return;
  }
  openQuery(slotOf(invocation));
  let bits = vec3u(normals[3u * row], normals[3u * row + 1u], normals[3u * row + 2u]);
  let hasNormal = (bits.x & SINGLE_INFINITY) != SINGLE_INFINITY && tree.finite > 0u;
  normal = bitcast<vec3f>(select(vec3u(), bits, hasNormal));
  var count = 0.0;
  var mean = 0.0;
  var squares = 0.0;
  while hasNormal && nextSpan() {
    let copies = select(1u, span.end - span.first, span.isIdentical);
    for (var position = span.first; position < span.end; position += copies) {
      let offset = scaled(fineOffset(position));
      let along = dot(offset, normal);
      if abs(along) <= cylinder.depth && squaredLength(offset - along * normal) <= 1.0 {
        // Welford's update, in which nothing cancels however far the surface has moved.
        let apart = along - mean;
        count += f32(copies);
        mean += apart * f32(copies) / count;
        squares += apart * f32(copies) * (along - mean);
      }
    }
  }
  moments[3u * row] = count;
  moments[3u * row + 1u] = mean;
  moments[3u * row + 2u] = max(squares, 0.0) / max(count, 1.0);
}
