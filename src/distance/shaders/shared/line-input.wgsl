// What an envelope is made of: the heights and nearest sites of the pass before, or FROM_MARKS
// straight from the marks along the first axis, whose heights then never reach memory.
#include "heights.wgsl"

var<uniform> lines: Lines;

// The first cell of the line that this invocation is working on.
var<private> firstCell: u32;

#if FROM_MARKS
var<uniform> firstAxis: Lines;
var<storage> marks: array<Marks>;
var<private> firstMarks: u32;
var<private> firstPosition: u32;

fn openInput() {
  firstPosition = firstCell / firstAxis.inner;
  firstMarks = firstPosition / 32u * firstAxis.inner + firstCell % firstAxis.inner;
}

fn markedFrom(position: u32) -> vec2u {
  return nearestMarked(firstAxis, marks[firstMarks + position * lines.inner], firstPosition);
}

fn inputHeight(position: u32) -> Height {
  return heightOfSteps(firstAxis.weight, markedFrom(position).x);
}

fn inputNearest(position: u32) -> u32 {
  return markedFrom(position).y * firstAxis.siteStride;
}
#else
var<storage> heights: array<Height>;

fn openInput() {}

fn inputHeight(position: u32) -> Height {
  return heights[firstCell + position * lines.inner];
}

#if NEAREST
var<storage> nearestSoFar: array<u32>;

fn inputNearest(position: u32) -> u32 {
  return nearestSoFar[firstCell + position * lines.inner];
}
#endif
#endif

// Turns to a line, and says whether the grid has it.
fn openLine(line: u32) -> bool {
  firstCell = select(line * lines.length, lineStart(line, lines.inner, lines.length), ACROSS);
  openInput();
  return line < lines.count;
}
