// The passes of `passes.ts` in which a cell needs only its own links and value.
#include "../../gpu/shaders/shared/double.wgsl"
#include "../../gpu/shaders/shared/roots.wgsl"
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/flags.wgsl"

// In the order of `UPDATES` in `gpu/passes.ts`.
const START = 0u;
const START_ON_FLOORS = 1u;
const SEED_UNREACHED = 2u;
const MARK_SEEDS = 3u;
const MEASURE = 4u;

struct Update {
  kind: u32,
  keeps: u32,
  // The index of the first cell.
  first: u32,
  least: u32,
  digits: f32,
  exponent: i32,
}
var<uniform> update: Update;
var<storage, read_write> links: array<u32>;
var<storage, read_write> values: array<u32>;
// The floors, or a word that is set if a value is the least or more.
var<storage, read_write> other: array<atomic<u32>>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let cell = itemIndex(invocation);
  if cell >= items.count {
    return;
  }
  let link = links[cell];
  if update.kind <= START_ON_FLOORS {
    if (link & WALL) != 0u {
      values[cell] = 0u;
    } else if (link & (SEED | ENTERED)) == 0u {
      if update.keeps == 0u {
        values[cell] = NONE;
      }
    } else if update.kind == START {
      values[cell] = 0u;
    } else {
      values[cell] = atomicLoad(&other[cell]);
    }
    return;
  }
  let value = values[cell];
  if update.kind == SEED_UNREACHED {
    if value == NONE {
      links[cell] = link | SEED;
      values[cell] = 0u;
    }
  } else if update.kind == MARK_SEEDS {
    values[cell] = select(0u, select(update.first + cell + 1u, value, update.keeps != 0u), (link & (SEED | WALL)) == SEED);
  } else if update.kind == MEASURE {
    let measured = scaledBits(nearestFloat(value) * update.digits, update.exponent);
    values[cell] = select(measured, SINGLE_INFINITY, value == NONE || (link & WALL) != 0u);
  } else if value + 1u > update.least {
    atomicStore(&other[0], 1u);
  }
}
