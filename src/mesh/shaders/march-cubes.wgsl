// Counts the triangles of each word of cubes. Once the counts have been scanned, a second dispatch writes
// them. With LABELS, a corner is an end of a cut edge, and each triangle is paired with its key.
#include "shared/keys.wgsl"

struct Marching {
  writes: u32,
}
var<uniform> marching: Marching;
var<storage> cases: array<vec4u>;
var<storage> cuts: array<u32>;
var<storage> edgeStarts: array<u32>;
var<storage, read_write> triangleStarts: array<u32>;
var<storage, read_write> corners: array<u32>;
#if LABELS
var<storage, read_write> pairs: array<vec2u>;
#endif

// `../cube-cases.ts` defines the code.
fn cornerFor(cube: vec3u, code: u32) -> u32 {
  let axis = code >> 3u;
  let k = vec2u(code >> 1u, code >> 2u) & vec2u(1u);
  let start = cube + select(select(vec3u(k, 0u), vec3u(k.x, 0u, k.y), axis == 1u), vec3u(0u, k), axis == 0u);
  let word = cutWord(start.z * grid.height + start.y, axis, start.x / 32u);
  let edge = edgeStarts[word] + countOneBits(cuts[word] & bitsBelow(start.x % 32u));
  return select(edge, 2u * edge + (code & 1u), LABELS);
}

fn keysOfFace(first: vec3u) -> vec4u {
  let above = first + stepAlong(1u);
  return vec4u(keyAt(first), keyAt(first + stepAlong(0u)), keyAt(above), keyAt(above + stepAlong(0u)));
}

fn caseOf(near: vec4u, far: vec4u, key: u32) -> u32 {
  return dot(vec4u(near == vec4u(key)) + 16u * vec4u(far == vec4u(key)), vec4u(1u, 2u, 4u, 8u));
}

// Returns the number of the next triangle.
fn marchCube(cube: vec3u, first: u32) -> u32 {
  let near = keysOfFace(cube);
  let far = keysOfFace(cube + stepAlong(2u));
  var next = first;
  var left = caseOf(near, far, 0u) ^ 0xffu;
  while left != 0u {
    let corner = lowestBit(left);
    let key = select(near, far, corner >= 4u)[corner & 3u];
    let cubeCase = caseOf(near, far, key);
    let codes = cases[cubeCase];
    let count = codes.w >> 24u;
    for (var at = 0u; at < 3u * count * marching.writes; at++) {
      corners[3u * next + at] = cornerFor(cube, (codes[at / 4u] >> (8u * (at % 4u))) & 0xffu);
#if LABELS
      pairs[next + at / 3u] = vec2u(key, next + at / 3u);
#endif
    }
    next += count;
    left &= ~cubeCase;
  }
  return next;
}

// The seven edges that are tested join all corners of a cube.
fn cutCubes(row: u32, word: u32) -> u32 {
  let behind = row + grid.height;
  let near = cuts[cutWord(row, 0u, word)] | cuts[cutWord(row + 1u, 0u, word)] | cuts[cutWord(row, 1u, word)];
  let far = cuts[cutWord(behind, 0u, word)] | cuts[cutWord(behind + 1u, 0u, word)] | cuts[cutWord(behind, 1u, word)];
  return (near | far | cuts[cutWord(row, 2u, word)]) & withNext(word);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let first = firstVoxelOf(item / grid.rowWords, item % grid.rowWords);
  var next = select(0u, triangleStarts[item], marching.writes != 0u);
  if all(first.yz + 1u < sizeOfGrid().yz) {
    for (var cubes = cutCubes(item / grid.rowWords, item % grid.rowWords); cubes != 0u; cubes = withoutLowestBit(cubes)) {
      next = marchCube(first + vec3u(lowestBit(cubes), 0u, 0u), next);
    }
  }
  triangleStarts[item] = next;
}
