// A query's best PLACES points in registers, as keys and indices. With TIES, equal keys are ordered by index.

// In rising order, as bits. Places before the last k hold zeros, and those not yet filled NONE.
var<private> keys: array<u32, PLACES>;
var<private> found: array<u32, PLACES>;

fn startBest(k: u32, lane: u32) {
#repeat at PLACES
  keys[at] = select(0u, NONE, at + k >= PLACES);
  found[at] = keys[at];
#endrepeat
}

// No key in the list is higher.
fn worstKey() -> u32 {
  return keys[PLACES - 1u];
}

// Returns at most the key that is left out.
fn insert(key: u32, position: u32, index: u32) -> u32 {
  var carriedKey = key;
  var carried = index;
#repeat at PLACES
  let old = vec2u(keys[at], found[at]);
  let isBefore = (key < old.x) | (TIES & (key == old.x) & (index < old.y));
  keys[at] = min(old.x, carriedKey);
  carriedKey = max(old.x, carriedKey);
  found[at] = select(old.y, carried, isBefore);
  carried = select(carried, old.y, isBefore);
#endrepeat
  return carriedKey;
}

// Whether the list holds positions, some of which may be out of order. This one holds only indices.
fn hasCloseKeys(k: u32) -> bool {
  return false;
}

// Takes a key and an index off the list. A loop around this is far less code than one unrolled over the list.
fn takeFirst(isWanted: bool, givesPosition: bool) -> vec2u {
  var carried = vec2u(NONE);
#repeat step PLACES
  const at = PLACES - 1u - step;
  let old = vec2u(keys[at], found[at]);
  keys[at] = carried.x;
  found[at] = carried.y;
  carried = old;
#endrepeat
  return carried;
}
