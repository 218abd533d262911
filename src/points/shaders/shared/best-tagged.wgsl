// The functions of `best-pairs.wgsl` at half the cost an insertion. Only keys move, and their low bits
// are a tag that says where the position lies. So keys that are nearly equal may come out of order.

const TAG = PLACES - 1u;
const UNFILLED = NONE - TAG;
// ERROR_MARGIN in steps of a float32, which are twice as many just below a power of two.
const MARGIN_STEPS = 32u;

var<private> keys: array<u32, PLACES>;
var<private> ownLane: u32;
var<workgroup> tagged: array<u32, PLACES * LANES>;

fn startBest(k: u32, lane: u32) {
  ownLane = lane;
#repeat at PLACES
  keys[at] = select(0u, UNFILLED | at, at + k >= PLACES);
#endrepeat
}

fn worstKey() -> u32 {
  return keys[PLACES - 1u] | TAG;
}

fn insert(key: u32, position: u32, index: u32) -> u32 {
  let last = keys[PLACES - 1u];
  let entering = (key & ~TAG) | (last & TAG);
  if entering >= last {
    return key;
  }
  tagged[(last & TAG) * LANES + ownLane] = position;
  var before = 0u;
#repeat at PLACES
  let old = keys[at];
  keys[at] = min(old, max(before, entering));
  before = old;
#endrepeat
  return select(last & ~TAG, NONE, last >= UNFILLED);
}

fn hasCloseKeys(k: u32) -> bool {
  var isClose = false;
  var before = 0u;
#repeat at PLACES
  isClose |= (at + k > PLACES) & (keys[at] - before <= 2u * (PLACES + MARGIN_STEPS));
  before = keys[at];
#endrepeat
  return isClose;
}

fn takeFirst(isWanted: bool, givesPosition: bool) -> vec2u {
  var first = NONE;
#repeat step PLACES
  const at = PLACES - 1u - step;
  let old = keys[at];
  keys[at] = first;
  first = old;
#endrepeat
  if first >= UNFILLED || !isWanted {
    return vec2u(NONE);
  }
  let position = tagged[(first & TAG) * LANES + ownLane];
  return vec2u(bitcast<u32>(fineKey(position)), select(indexAt(position), position, givesPosition));
}
