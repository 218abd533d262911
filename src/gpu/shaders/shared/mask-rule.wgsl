// Tells foreground from background, exactly, in every type.
#include "cells.wgsl"

// A value is in range when it exceeds `low` by at most `span`, wrapping: that serves signed types too.
struct MaskRule {
  low: vec2u,
  span: vec2u,
  inside: u32,
  nan: u32,
}
var<uniform> rule: MaskRule;

fn isForeground(value: Wide) -> bool {
  let key = floatOrder(value);
  var inRange = ((key.x - rule.low.x) & CELL_MASK) <= rule.span.x;
  if CELL_BYTES == 8u {
    inRange = !wideLess(rule.span, wideSubtract(key, rule.low));
  }
  return select(inRange == (rule.inside != 0u), rule.nan != 0u, isNan(value));
}
