// Sums by pair of keys: in a lane while the pair stays the same, then in a hash table in workgroup
// memory, and once a tile in the hash table `table`.
//
// A slot is three words of key and five of sums. Atomics are 32 bits wide, so the key's words are
// claimed one after another, and whoever finds another's word in the way moves on: nobody waits.
// Each has its top bit set, since 0 means free.

struct Hashing {
  slots: u32,
}
var<uniform> hashing: Hashing;
var<storage, read_write> table: array<atomic<u32>>;
// The count of pairs, whether one found no room, and the bits that occur in each of the two keys.
var<storage, read_write> summary: array<atomic<u32>, 4>;
// The second key and the slot of each pair.
var<storage, read_write> pairs: array<vec2u>;

const LOCAL_SLOTS = 256u;
const LOCAL_PROBES = 8u;
const PROBES = 128u;
const TAKEN = 0x80000000u;

var<workgroup> local: array<atomic<u32>, 8u * LOCAL_SLOTS>;

struct Sums {
  total: vec2u,
  more: vec3u,
}
var<private> heldPair: vec2u;
var<private> held: Sums;
var<private> holds: bool;

fn hashOf(pair: vec2u) -> u32 {
  let mixed = (pair.x + pair.y * 0x85ebca6bu) * 0x9e3779b1u;
  let again = (mixed ^ (mixed >> 15u)) * 0x846ca68bu;
  return again ^ (again >> 16u);
}

fn wordsOfPair(pair: vec2u) -> vec3u {
  return vec3u(pair, (pair.x >> 31u) | ((pair.y >> 31u) << 1u)) | vec3u(TAKEN);
}

fn addToTable(pair: vec2u, sums: Sums) {
  let words = wordsOfPair(pair);
  for (var probe = 0u; probe < PROBES && atomicLoad(&summary[1]) == 0u; probe++) {
    let slot = (hashOf(pair) + probe) & (hashing.slots - 1u);
    var matched = 0u;
    var isNew = false;
    while matched < 3u {
      var seen = atomicLoad(&table[8u * slot + matched]);
      isNew = false;
      if seen == 0u {
        let claim = atomicCompareExchangeWeak(&table[8u * slot + matched], 0u, words[matched]);
        isNew = claim.exchanged;
        seen = claim.old_value;
      }
      if isNew || seen == words[matched] {
        matched++;
      } else if seen != 0u {
        break;
      }
    }
    if matched < 3u {
      continue;
    }
    if isNew {
      pairs[atomicAdd(&summary[0], 1u)] = vec2u(pair.y, slot);
      for (var key = 0u; key < 2u; key++) {
        if (pair[key] & ~atomicLoad(&summary[2u + key])) != 0u {
          atomicOr(&summary[2u + key], pair[key]);
        }
      }
    }
    let carry = u32(atomicAdd(&table[8u * slot + 3u], sums.total.x) + sums.total.x < sums.total.x);
    let rest = vec4u(sums.total.y + carry, sums.more);
    for (var word = 0u; word < 4u; word++) {
      if SHAPES && word == 3u {
        atomicMax(&table[8u * slot + 7u], rest[3]);
      } else if rest[word] != 0u {
        atomicAdd(&table[8u * slot + 4u + word], rest[word]);
      }
    }
    return;
  }
  atomicStore(&summary[1], 1u);
}

fn release() {
  if !holds {
    return;
  }
  let words = wordsOfPair(heldPair);
  for (var probe = 0u; probe < LOCAL_PROBES; probe++) {
    let slot = (hashOf(heldPair) + probe) % LOCAL_SLOTS;
    var matched = 0u;
    for (; matched < 3u; matched++) {
      var seen = atomicLoad(&local[matched * LOCAL_SLOTS + slot]);
      if seen == 0u {
        let claim = atomicCompareExchangeWeak(&local[matched * LOCAL_SLOTS + slot], 0u, words[matched]);
        seen = select(claim.old_value, words[matched], claim.exchanged);
      }
      if seen != words[matched] {
        break;
      }
    }
    if matched < 3u {
      continue;
    }
    let carry = u32(atomicAdd(&local[3u * LOCAL_SLOTS + slot], held.total.x) + held.total.x < held.total.x);
    let rest = vec4u(held.total.y + carry, held.more);
    for (var word = 0u; word < 4u; word++) {
      if SHAPES && word == 3u {
        atomicMax(&local[7u * LOCAL_SLOTS + slot], rest[3]);
      } else if rest[word] != 0u {
        atomicAdd(&local[(4u + word) * LOCAL_SLOTS + slot], rest[word]);
      }
    }
    return;
  }
  addToTable(heldPair, held);
}

fn add(pair: vec2u, amount: u32, more: vec3u) {
  if !holds || any(pair != heldPair) {
    release();
    held = Sums();
    heldPair = pair;
    holds = true;
  }
  held.total += vec2u(amount, u32(held.total.x + amount < amount));
  held.more = vec3u(held.more.xy + more.xy, select(held.more.z + more.z, max(held.more.z, more.z), SHAPES));
}

// All lanes call this together, at the end.
fn finishTile(lane: u32) {
  release();
  workgroupBarrier();
  var words: array<u32, 8>;
  for (var word = 0u; word < 8u; word++) {
    words[word] = atomicLoad(&local[word * LOCAL_SLOTS + lane]);
  }
  if words[2] != 0u {
    let pair = (vec2u(words[0], words[1]) & vec2u(~TAKEN)) | (vec2u(words[2], words[2] >> 1u) << vec2u(31u));
    addToTable(pair, Sums(vec2u(words[3], words[4]), vec3u(words[5], words[6], words[7])));
  }
}
