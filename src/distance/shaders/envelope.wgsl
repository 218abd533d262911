// One axis of the transform, by parallel banding: each lane builds the envelope of its own bands,
// neighbours merge in pairs, and each lane colours its own cells. Lines run along x, or ACROSS it.
#include "shared/bands.wgsl"
#include "shared/line-output.wgsl"

var<workgroup> needsEnvelope: atomic<u32>;
var<workgroup> verdict: u32;

#if IN_GROUP
// Neighbouring lanes load neighbouring cells, whichever way the lines run.
fn loadHeights(segment: u32) {
  let first = select(segment, 32u * segment, ACROSS);
  let step = select(1u << banding.segmentBits, 1u, ACROSS);
  for (var cell = 0u; cell < 32u; cell++) {
    let position = first + cell * step;
    let height = inputHeight(min(position, lines.length - 1u));
    bandHeights[33u * stackIndex(position / 32u) + position % 32u] = height;
  }
}
#endif

// Looks outward until no further site can win. Returns no site if that takes over OUTWARD steps.
fn searchOutward(position: u32) -> Site {
  var best = Site(i32(position), heightAt(position));
  for (var steps = 1u; steps <= OUTWARD; steps++) {
    let floor = raised(Height(), lines.weight, i32(steps));
    if select(!isLower(floor, best.height), isLower(best.height, floor), NEAREST) {
      return best;
    }
    let before = heightAt(position - min(steps, position));
    let after = heightAt(min(position + steps, lines.length - 1u));
    let fromBefore = Site(i32(position - steps), raised(before, lines.weight, i32(steps)));
    let fromAfter = Site(i32(position + steps), raised(after, lines.weight, i32(steps)));
    // Past the line's end, the end's own height stands in from further away, and cannot win.
    if isLower(before, NO_HEIGHT) && !isLower(best.height, fromBefore.height) {
      best = fromBefore;
    }
    if isLower(after, NO_HEIGHT) && isLower(fromAfter.height, best.height) {
      best = fromAfter;
    }
  }
  return NO_SITE;
}

// Where sites are dense this is all there is to do. One cell that is too far calls it off.
fn colourOutward(first: u32, end: u32) {
  for (var store = first; store < end && atomicLoad(&needsEnvelope) == 0u; store += STORE_CELLS) {
    var isSure = true;
    for (var cell = 0u; cell < STORE_CELLS; cell++) {
      let site = searchOutward(store + cell);
      isSure &= site.position >= 0;
      emit(store + cell, site, isSure && cell == STORE_CELLS - 1u);
    }
    if !isSure {
      atomicStore(&needsEnvelope, 1u);
    }
  }
}

// On a periodic line, a cell also asks the envelope from one period before and one after.
fn colour(first: u32, end: u32) {
  var start = siteFrom(i32(first), lines.words);
  if start.position < 0 {
    start = siteBefore(i32(first), 0u);
  }
  let period = i32(lines.length);
  var cursors: array<Cursor, 3>;
  if start.position >= 0 {
    cursors[0] = cursorAt(i32(first), start);
    if PERIODIC {
      cursors[1] = cursorAt(i32(first) - period, start);
      cursors[2] = cursorAt(i32(first) + period, start);
    }
  }
  for (var store = first; store < end; store += STORE_CELLS) {
    for (var cell = 0u; cell < STORE_CELLS; cell++) {
      let x = i32(store + cell);
      var site = NO_SITE;
      if start.position >= 0 {
        site = advance(&cursors[0], x);
        if PERIODIC {
          site = better(better(site, advance(&cursors[1], x - period)), advance(&cursors[2], x + period));
        }
      }
      emit(store + cell, site, cell == STORE_CELLS - 1u);
    }
  }
}

fn better(a: Site, b: Site) -> Site {
  if isLower(b.height, a.height) || (!isLower(a.height, b.height) && b.position < a.position) {
    return b;
  }
  return a;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) groupId: vec3u, @builtin(local_invocation_index) lane: u32) {
  let group = groupIndex(groupId);
  let ownLine = select(lane >> banding.segmentBits, lane & bitsBelow(banding.lineBits), ACROSS);
  let segment = select(lane & bitsBelow(banding.segmentBits), lane >> banding.lineBits, ACROSS);
  let isInside = openLine(group, ownLine);
  let firstWord = segment * banding.segmentWords;
  let endWord = select(0u, min(firstWord + banding.segmentWords, lines.words), isInside);
  let end = min(32u * endWord, lines.length);
#if IN_GROUP
  if isInside {
    loadHeights(segment);
  }
  workgroupBarrier();
#endif

  if OUTWARD > 0u {
    colourOutward(32u * firstWord, end);
    workgroupBarrier();
    if lane == 0u {
      verdict = atomicLoad(&needsEnvelope);
    }
    if workgroupUniformLoad(&verdict) == 0u {
      return;
    }
  }

  for (var word = firstWord; word < endWord; word++) {
    buildBand(word);
#if !IN_GROUP
    if word > firstWord {
      mergeBands(firstWord, word, word + 1u);
    }
#endif
  }

  // The lowest lanes do the merging, so that the idle ones are whole subgroups.
  let mayMerge = openLine(group, lane & bitsBelow(banding.lineBits));
  for (var level = 0u; level < banding.segmentBits; level++) {
    bandBarrier();
    let width = banding.segmentWords << level;
    let left = 2u * width * (lane >> banding.lineBits);
    if mayMerge && left + width < lines.words {
      mergeBands(left, left + width, min(left + 2u * width, lines.words));
    }
  }
  bandBarrier();

  if openLine(group, ownLine) && firstWord < endWord {
    colour(32u * firstWord, end);
  }
}
