// Fills the words of `THROAT_WORDS` for each row, which holds two keys that touch. One workgroup per tile.
// The second grid has the bits of distances. Round 0 finds the radii and sums the faces, and round 1 the pixels.
#include "shared/box.wgsl"
#include "shared/rows.wgsl"

struct Finding {
  adjacency: u32,
  round: u32,
}
var<uniform> finding: Finding;
var<storage> second: array<u32>;
var<storage, read_write> throats: array<atomic<u32>>;

fn rowOfPair(pair: vec2u) -> u32 {
  var row = 0u;
  for (var step = 1u << firstLeadingBit(listing.count); step > 0u; step /= 2u) {
    let next = min(row + step, listing.count - 1u);
    let own = rows[next].xy;
    row = select(row, next, own.x < pair.x || (own.x == pair.x && own.y <= pair.y));
  }
  return row;
}

fn raise(at: u32, value: u32) {
  if atomicLoad(&throats[at]) < value {
    atomicMax(&throats[at], value);
  }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  var position = laneStart(invocation);
  var knownPair = vec2u();
  var at = 0u;
  for (var left = laneRows(position); left > 0u; left--) {
    let key = firstAt(position);
    // The steps that come before none in C order stand for each direction once.
    for (var direction = select(9u, 0u, box.isVolume != 0u); key != box.firstBlank && direction < 13u; direction++) {
      let step = vec3u(direction / 9u, direction / 3u % 3u, direction % 3u) - vec3u(1u);
      let axes = dot(step, step);
      if axes > finding.adjacency {
        continue;
      }
      let other = firstAt(position + step);
      if other == key || other == box.firstBlank {
        continue;
      }
      let pair = vec2u(min(key, other), max(key, other));
      if any(pair != knownPair) {
        knownPair = pair;
        at = 5u * rowOfPair(pair);
      }
      let own = second[placeOf(position)];
      let radius = max(own, second[placeOf(position + step)]);
      if finding.round == 0u {
        raise(at, radius);
        if axes == 1u {
          atomicAdd(&throats[at + 2u + dot(step * step, vec3u(0u, 1u, 2u))], select(NONE, 1u, other < key));
        }
      } else if radius == atomicLoad(&throats[at]) {
        let widest = select(position, position + step, second[placeOf(position + step)] == radius);
        raise(at + 1u, ~dot(widest, box.stride));
      }
    }
    position[1]++;
  }
}
