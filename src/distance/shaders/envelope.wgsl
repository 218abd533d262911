// One axis of the transform for any line, by parallel banding: each lane builds the envelope of its own bands,
// neighbours merge in pairs, and each lane writes its own cells. Lines run along x, or ACROSS it.
#include "shared/bands.wgsl"
#include "shared/left-over.wgsl"
#include "shared/line-output.wgsl"

// On a periodic line, a cell also asks the envelope from one period before and one after.
fn emitCells(first: u32, end: u32) {
  var start = siteFrom(i32(first), lines.words);
  if start.position < 0 {
    start = siteBefore(i32(first), 0u);
  }
  let period = i32(lines.length);
  var here: Cursor;
  var before: Cursor;
  var after: Cursor;
  if start.position >= 0 {
    here = cursorAt(i32(first), start);
    if PERIODIC {
      before = cursorAt(i32(first) - period, start);
      after = cursorAt(i32(first) + period, start);
    }
  }
  for (var store = first; store < end; store += STORE_WORDS) {
    for (var cell = 0u; cell < STORE_WORDS; cell++) {
      let x = i32(store + cell);
      var site = NO_SITE;
      if start.position >= 0 {
        site = advance(&here, x);
        if PERIODIC {
          site = better(better(site, advance(&before, x - period)), advance(&after, x + period));
        }
      }
      emit(store + cell, site, cell == STORE_WORDS - 1u);
    }
  }
}

fn better(a: Site, b: Site) -> Site {
  if isLower(b.height, a.height) || (!isLower(a.height, b.height) && b.position < a.position) {
    return b;
  }
  return a;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) groupId: vec3u, @builtin(local_invocation_index) lane: u32) {
  let group = groupIndex(groupId);
  if isDone(group) {
    return;
  }
  let inGroup = select(lane >> banding.segmentBits, lane & bitsBelow(banding.lineBits), ACROSS);
  let segment = select(lane & bitsBelow(banding.segmentBits), lane >> banding.lineBits, ACROSS);
  let isInside = openBands(group, inGroup);
  let firstWord = segment * banding.segmentWords;
  let endWord = select(0u, min(firstWord + banding.segmentWords, lines.words), isInside);
  let end = min(32u * endWord, lines.length);
  for (var word = firstWord; word < endWord; word++) {
    buildBand(word);
    if word > firstWord {
      mergeBands(firstWord, word, word + 1u);
    }
  }

  // The lowest lanes do the merging, so that the idle ones are whole subgroups.
  let mayMerge = openBands(group, lane & bitsBelow(banding.lineBits));
  for (var level = 0u; level < banding.segmentBits; level++) {
    storageBarrier();
    let width = banding.segmentWords << level;
    let left = 2u * width * (lane >> banding.lineBits);
    if mayMerge && left + width < lines.words {
      mergeBands(left, left + width, min(left + 2u * width, lines.words));
    }
  }
  storageBarrier();

  if openBands(group, inGroup) && firstWord < endWord {
    emitCells(32u * firstWord, end);
  }
}
