// Finds the shortest decimal that reads back as the same float, by Giulietti's Schubfach method.
import { printDecimal, printSign, printUnsigned } from "./digits";
import { binaryExponentOf, timesPowerOfTen } from "./powers";

const HIDDEN_BIT: u64 = (<u64>1) << 52;
/** A normal float64 is its 53-bit significand times 2^(its exponent field - BIAS). */
const BIAS: i32 = 1075;

/** The words "NaN" and "Infinity", with the first letter in the lowest byte. */
const NAN_TEXT: u32 = 0x4e614e;
const INFINITY_TEXT: u64 = ((<u64>0x7974696e) << 32) | 0x69666e49;

/** The floor of log10(2^exponent), or of three quarters of that power. */
// @inline
function decimalExponentOf(exponent: i32, ofThreeQuarters: bool): i32 {
  return (exponent * 1262611 - (ofThreeQuarters ? 524031 : 0)) >> 22;
}

function printNonFinite(at: usize, value: f64): usize {
  if (isNaN(value)) {
    store<u32>(at, NAN_TEXT);
    return at + 3;
  }
  at = printSign(at, value < 0);
  store<u64>(at, INFINITY_TEXT);
  return at + 8;
}

/** `value` is finite and above zero. */
function printShortest(at: usize, value: f64): usize {
  const bits = reinterpret<u64>(value);
  const field = <i32>(bits >> 52);
  const fraction = bits & (HIDDEN_BIT - 1);
  const significand = field == 0 ? fraction : fraction | HIDDEN_BIT;
  const exponent = max(field, 1) - BIAS;
  // Below a power of two, floats lie twice as close together.
  const isLopsided = fraction == 0 && field > 1;
  const power = decimalExponentOf(exponent, isLopsided);
  const shift = <u64>(exponent + binaryExponentOf(-power) + 1);

  // The value and the ends of the interval that rounds to it, in quarters of 10^power. The interval
  // holds at least one whole unit, and at most one multiple of ten.
  const quarters = significand << 2;
  const isOpen = significand & 1;
  const middle = timesPowerOfTen(quarters << shift, -power);
  const lower = timesPowerOfTen((quarters - 2 + u64(isLopsided)) << shift, -power) + isOpen;
  const upper = timesPowerOfTen((quarters + 2) << shift, -power) - isOpen;

  const units = middle >> 2;
  const tens = units / 10;
  const holdsNextTen = 40 * tens + 40 <= upper;
  if (tens > 0 && lower <= 40 * tens != holdsNextTen) {
    return printDecimal(at, tens + u64(holdsNextTen), power + 1);
  }
  const holdsNextUnit = 4 * units + 4 <= upper;
  // If both neighbours are inside, the nearer one wins, and the even one wins a tie.
  const isNextNearer = (middle & 3) + (units & 1) > 2;
  const roundsUp = lower <= 4 * units != holdsNextUnit ? holdsNextUnit : isNextNearer;
  return printDecimal(at, units + u64(roundsUp), power);
}

/** Prints what `String(value)` gives, except that negative zero keeps its sign. */
export function printFloat64(at: usize, value: f64): usize {
  if (!isFinite(value)) return printNonFinite(at, value);
  at = printSign(at, reinterpret<i64>(value) < 0);
  const size = abs(value);
  if (size < <f64>HIDDEN_BIT && size == floor(size)) return printUnsigned(at, <u64>(<i64>size));
  return printShortest(at, size);
}

/** The float64 nearest to `digits` × 10^power, for up to nine digits within the range of float32. */
// @inline
function parseDecimal(digits: u64, power: i32): f64 {
  // The highest bit stays clear, since a signed conversion is the faster one.
  const shift = clz(digits) - 1;
  const exponent = binaryExponentOf(power) + 1 - <i32>shift;
  const scale = reinterpret<f64>((<u64>(exponent + 1023)) << 52);
  return <f64>(<i64>timesPowerOfTen(digits << shift, power)) * scale;
}

/**
 * Prints the value rounded to the fewest digits, from six to nine, that give the same float32 when
 * they are read as a float64 and narrowed. Halves round up, as in `toPrecision`, and zero has no sign.
 */
export function printFloat32(at: usize, value: f32): usize {
  if (!isFinite(value)) return printNonFinite(at, <f64>value);
  at = printSign(at, value < 0);
  const size = abs(value);
  if (size < 16777216 && size == floor(size)) return printUnsigned(at, <u64>(<i32>size));

  const bits = reinterpret<u64>(<f64>size);
  const exponent = <i32>(bits >> 52) - BIAS;
  let power = decimalExponentOf(exponent, false);
  const shift = <u64>(exponent + binaryExponentOf(-power) + 3);
  // These are the value's first 16 or 17 digits, of which ten are enough to round to nine.
  let leading = timesPowerOfTen(((bits & (HIDDEN_BIT - 1)) | HIDDEN_BIT) << shift, -power) >> 2;
  if (leading >= 10000000000000000) {
    leading /= 10;
    power++;
  }
  leading /= 1000000;
  power += 6;

  const six = (leading + 5000) / 10000;
  if (<f32>parseDecimal(six, power + 4) == size) return printDecimal(at, six, power + 4);
  const seven = (leading + 500) / 1000;
  if (<f32>parseDecimal(seven, power + 3) == size) return printDecimal(at, seven, power + 3);
  const eight = (leading + 50) / 100;
  if (<f32>parseDecimal(eight, power + 2) == size) return printDecimal(at, eight, power + 2);
  return printDecimal(at, (leading + 5) / 10, power + 1);
}
