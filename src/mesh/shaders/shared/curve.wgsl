// Where a point of the cube lies along the Hilbert curve, as 30 bits, by Skilling's method.

fn spreadBits(coordinates: vec3u) -> vec3u {
  var bits = (coordinates | (coordinates << vec3u(16u))) & vec3u(0x30000ffu);
  bits = (bits | (bits << vec3u(8u))) & vec3u(0x300f00fu);
  bits = (bits | (bits << vec3u(4u))) & vec3u(0x30c30c3u);
  return (bits | (bits << vec3u(2u))) & vec3u(0x9249249u);
}

// Mirrors the low bits of x if the other coordinate has this bit, and else exchanges them with that one's.
fn turned(x: u32, other: u32, bit: u32) -> vec2u {
  let exchanged = (x ^ other) & (bit - 1u);
  return vec2u(x, other) ^ select(vec2u(exchanged), vec2u(bit - 1u, 0u), (other & bit) != 0u);
}

fn hilbertKey(point: vec3f) -> u32 {
  var cell = vec3u(clamp(point * 1024.0, vec3f(), vec3f(1023.0)));
  for (var bit = 512u; bit > 1u; bit /= 2u) {
    let withY = turned(turned(cell.x, cell.x, bit).x, cell.y, bit);
    let withZ = turned(withY.x, cell.z, bit);
    cell = vec3u(withZ.x, withY.y, withZ.y);
  }
  // The interleaved bits are the key's Gray code.
  var key = dot(spreadBits(cell), vec3u(4u, 2u, 1u));
  for (var shift = 1u; shift < 32u; shift *= 2u) {
    key ^= key >> shift;
  }
  return key;
}
