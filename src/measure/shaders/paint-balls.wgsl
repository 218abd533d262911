// Raises the cells of each ball to its square, within one page of the grid, except those in its occluder.
// One workgroup per ball: each lane takes columns along z, so that neighbouring lanes write neighbouring cells.
#include "../../gpu/shaders/shared/dispatch.wgsl"

struct Painting {
  size: vec3u,
  firstBall: u32,
  weights: vec3u,
  endBall: u32,
  // The page's first cell, and the one after its last.
  page: vec2u,
}
var<uniform> painting: Painting;
var<storage> balls: array<vec2u>;
var<storage> occluders: array<vec2u>;
var<storage, read_write> painted: array<atomic<u32>>;

struct Ball {
  centre: vec3u,
  square: u32,
  reach: vec3u,
}

// The most steps along an axis whose square is at most `room`.
fn reachOf(room: u32, axis: u32) -> u32 {
  var square = room;
  if painting.weights[axis] != 1u {
    square /= painting.weights[axis];
  }
  let near = min(u32(sqrt(f32(square)) + 0.5), 0xffffu);
  return near - u32(near * near > square);
}

fn ballAt(centre: vec3u, square: u32) -> Ball {
  let room = max(square, 1u) - 1u;
  return Ball(centre, square, vec3u(reachOf(room, 0u), reachOf(room, 1u), reachOf(room, 2u)));
}

// The first z of a ball in a column, and the one after its last.
fn spanOf(ball: Ball, column: vec2u) -> vec2u {
  let steps = max(column, ball.centre.yz) - min(column, ball.centre.yz);
  let terms = steps * steps * painting.weights.yz;
  if any(steps > ball.reach.yz) || terms.x >= ball.square - terms.y {
    return vec2u();
  }
  let half = reachOf(ball.square - 1u - terms.x - terms.y, 0u);
  return vec2u(ball.centre[0] - min(ball.centre[0], half), min(ball.centre[0] + half + 1u, painting.size[0]));
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let number = painting.firstBall + groupIndex(group);
  if number >= painting.endBall {
    return;
  }
  let size = painting.size;
  let listed = balls[number];
  let ball = ballAt(vec3u(listed.x / size[2] / size[1], listed.x / size[2] % size[1], listed.x % size[2]), listed.y);
  let low = ball.centre - min(ball.centre, ball.reach);
  let high = min(ball.centre + ball.reach, size - 1u);
  let stride = vec3u(size[1] * size[2], size[2], 1u);
  if dot(high, stride) < painting.page.x || dot(low, stride) >= painting.page.y {
    return;
  }
  let near = occluders[number].x;
  let occluder = ballAt(ball.centre + vec3u(near / 9u, near / 3u % 3u, near % 3u) - 1u, occluders[number].y);
  let width = high[2] - low[2] + 1u;
  let turn = vec2u(LANES / width, LANES % width);
  for (var column = low.yz + vec2u(lane / width, lane % width); column.x <= high[1];) {
    let own = spanOf(ball, column);
    let occluded = clamp(spanOf(occluder, column), own.xx, own.yy);
    for (var kept = own.x; kept < own.y - (occluded.y - occluded.x); kept++) {
      let z = select(kept, kept + occluded.y - occluded.x, kept >= occluded.x);
      let cell = dot(vec3u(z, column), stride) - painting.page.x;
      if cell < painting.page.y - painting.page.x {
        atomicMax(&painted[cell], ball.square);
      }
    }
    column += turn;
    column += select(vec2u(), vec2u(1u, 0u - width), column.y > high[2]);
  }
}
