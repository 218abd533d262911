// Integers of 64 and 96 bits, lowest word first. All arithmetic wraps, so it serves signed ones too.

alias Wide = vec2u;

fn widen(value: i32) -> Wide {
  return Wide(u32(value), u32(value >> 31u));
}

fn wideAdd(a: Wide, b: Wide) -> Wide {
  let low = a.x + b.x;
  return Wide(low, a.y + b.y + u32(low < a.x));
}

fn wideSubtract(a: Wide, b: Wide) -> Wide {
  return Wide(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn wideLess(a: Wide, b: Wide) -> bool {
  return select(a.y < b.y, a.x < b.x, a.y == b.y);
}

fn wideProduct(a: u32, b: u32) -> Wide {
  let low = (a & 0xffffu) * (b & 0xffffu);
  let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return Wide(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

fn wideMultiply(a: Wide, b: Wide) -> Wide {
  return wideProduct(a.x, b.x) + Wide(0u, a.x * b.y + a.y * b.x);
}

// Both shifts take 0 to 63 bits.
fn wideShiftLeft(a: Wide, bits: u32) -> Wide {
  let low = a.x << (bits & 31u);
  let high = (a.y << (bits & 31u)) | ((a.x >> 1u) >> (~bits & 31u));
  return select(Wide(low, high), Wide(0u, low), bits >= 32u);
}

fn wideShiftRight(a: Wide, bits: u32) -> Wide {
  let high = a.y >> (bits & 31u);
  let low = (a.x >> (bits & 31u)) | ((a.y << 1u) << (~bits & 31u));
  return select(Wide(low, high), Wide(high, 0u), bits >= 32u);
}

fn wideLeadingZeros(a: Wide) -> u32 {
  return select(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x), a.y == 0u);
}

fn tripleAdd(a: vec3u, b: vec3u) -> vec3u {
  let low = wideAdd(a.xy, b.xy);
  return vec3u(low, a.z + b.z + u32(wideLess(low, a.xy)));
}

fn tripleNegate(a: vec3u) -> vec3u {
  return tripleAdd(~a, vec3u(1u, 0u, 0u));
}

fn tripleProduct(a: Wide, b: u32) -> vec3u {
  let low = wideProduct(a.x, b);
  return vec3u(low.x, wideAdd(wideProduct(a.y, b), Wide(low.y, 0u)));
}
