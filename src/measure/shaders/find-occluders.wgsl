// Finds each ball's occluder: the neighbouring ball that is at least as wide and covers the most of it, so
// that the covered cells need not be painted twice. Among equally wide balls only an earlier one counts,
// so that no two balls rely on each other.
// The first grid holds squared distances. The workgroups of all tiles share the balls.
#include "shared/box.wgsl"

struct Occlusion {
  count: u32,
}
var<uniform> occlusion: Occlusion;
var<storage> balls: array<vec2u>;
// The neighbour's place among the 27 in C order, and its square, which is 0 if there is none.
var<storage, read_write> occluders: array<vec2u>;

fn occluderOf(ball: vec2u) -> vec2u {
  let centre = vec3u(ball.x / box.stride[0], ball.x % box.stride[0] / box.stride[1], ball.x % box.stride[1]);
  var occluder = vec2u(13u, 0u);
  var best = -2.0;
  for (var near = 9u - 9u * box.isVolume; near < 18u + 9u * box.isVolume; near++) {
    let step = vec3u(near / 9u, near / 3u % 3u, near % 3u) - 1u;
    let square = firstAt(centre + step);
    let fit = sqrt(f32(square)) - sqrt(f32(dot(step, step)));
    if square >= ball.y + u32(near >= 13u) && fit > best {
      occluder = vec2u(near, square);
      best = fit;
    }
  }
  return occluder;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let tiles = box.tiles[0] * box.tiles[1] * box.tiles[2];
  let tile = groupIndex(invocation.group);
  for (var ball = tile * GROUP_SIZE + invocation.lane; tile < tiles && ball < occlusion.count; ball += tiles * GROUP_SIZE) {
    occluders[ball] = occluderOf(balls[ball]);
  }
}
