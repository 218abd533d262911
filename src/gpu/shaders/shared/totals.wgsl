// Adds integers of several words to `totals`, carrying by hand: atomics are 32 bits wide.
// Each word's own overflows are carried exactly once, so any order gives the same sum.

var<storage, read_write> totals: array<atomic<u32>>;

fn addCarrying(address: u32, value: u32) -> u32 {
  if value == 0u {
    return 0u;
  }
  return u32(atomicAdd(&totals[address], value) + value < value);
}

fn addWideTotal(address: u32, value: vec2u) {
  addCarrying(address + 1u, value.y + addCarrying(address, value.x));
}

fn addTripleTotal(address: u32, value: vec3u) {
  let middle = value.y + addCarrying(address, value.x);
  addCarrying(address + 2u, value.z + u32(middle < value.y) + addCarrying(address + 1u, middle));
}

// Most candidates lose, and a load is much cheaper than an atomic that others wait for.
fn raiseTotal(address: u32, value: u32) {
  if atomicLoad(&totals[address]) < value {
    atomicMax(&totals[address], value);
  }
}
