// The twin of `cellNumber` in `lattice.ts`.
#include "cloud.wgsl"

// The exponent fields of the least slack, 2^-30, and of the greatest, 2^-10.
const LEAST_SLACK_FIELD = 993u;
const MOST_SLACK_FIELD = 1013u;

fn cellNumber(coordinate: Double, cellSize: Double) -> Double {
  let quotient = doubleDivide(coordinate, cellSize);
  // The slack is the quotient's magnitude with a lower exponent.
  let lowering = select(23u, 50u, DOUBLES);
  let field = fieldOf(quotient);
  var slack = magnitudeOf(quotient) - Double(0u, lowering << 20u);
  slack = select(slack, Double(0u, LEAST_SLACK_FIELD << 20u), field < LEAST_SLACK_FIELD + lowering);
  slack = select(slack, Double(0u, MOST_SLACK_FIELD << 20u), field >= MOST_SLACK_FIELD + lowering);
  return doubleFloor(select(quotient, doubleAdd(quotient, slack), field < 0x7ffu));
}
