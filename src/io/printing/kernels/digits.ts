// Prints decimal numbers in the notation of JavaScript's `String`.

const ZERO: u8 = 0x30;
const EIGHT_ZEROS: u64 = ((<u64>0x30303030) << 32) | 0x30303030;
const POINT: u8 = 0x2e;
const PLUS: u8 = 0x2b;
const MINUS: u8 = 0x2d;
const LETTER_E: u8 = 0x65;

/** A number has an exponent unless the place of its point, from its first digit, is in this range. */
const FIRST_PLAIN_POINT: i32 = -5;
const LAST_PLAIN_POINT: i32 = 21;

// @inline
export function printByte(at: usize, byte: u8): usize {
  store<u8>(at, byte);
  return at + 1;
}

// @inline
export function printSign(at: usize, isNegative: bool): usize {
  store<u8>(at, MINUS);
  return at + usize(isNegative);
}

/** The digits of a value below 10^8, one to a byte. Each step divides all lanes of the word at once. */
// @inline
function eightDigits(value: u32): u64 {
  const fours = (<u64>(value / 10000)) | ((<u64>(value % 10000)) << 32);
  const hundreds = ((fours * 10486) >> 20) & 0x0000007f0000007f;
  const twos = hundreds | ((fours - 100 * hundreds) << 16);
  const tens = ((twos * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((twos - 10 * tens) << 8);
}

export function printUnsigned(at: usize, value: u64): usize {
  if (value >= 100000000) {
    const leading = value / 100000000;
    const end = printUnsigned(at, leading);
    store<u64>(end, eightDigits(<u32>(value - leading * 100000000)) | EIGHT_ZEROS);
    return end + 8;
  }
  const digits = eightDigits(<u32>value);
  const leadingZeros = ctz(digits | ((<u64>1) << 56)) >> 3;
  store<u64>(at, (digits | EIGHT_ZEROS) >> (leadingZeros << 3));
  return at + 8 - <usize>leadingZeros;
}

// @inline
export function printSigned(at: usize, value: i64): usize {
  return printUnsigned(printSign(at, value < 0), <u64>(value < 0 ? -value : value));
}

/** Moves up to 16 digits one place on, to put a point before them. */
// @inline
function insertPoint(at: usize): void {
  v128.store(at, v128.load(at), 1);
  store<u8>(at, POINT);
}

/** Prints `digits` × 10^exponent, where `digits` is above zero and has at most 17 significant digits. */
export function printDecimal(at: usize, digits: u64, exponent: i32): usize {
  if (digits % 10 == 0) {
    while (digits % 10000 == 0) {
      digits /= 10000;
      exponent += 4;
    }
    while (digits % 10 == 0) {
      digits /= 10;
      exponent++;
    }
  }
  let end = printUnsigned(at, digits);
  const count = <i32>(end - at);
  const point = count + exponent;
  if (point < FIRST_PLAIN_POINT || point > LAST_PLAIN_POINT) {
    if (count > 1) {
      insertPoint(at + 1);
      end++;
    }
    end = printByte(printByte(end, LETTER_E), point > 0 ? PLUS : MINUS);
    return printUnsigned(end, <u64>abs(point - 1));
  }
  if (exponent >= 0) {
    for (let zero = 0; zero < exponent; zero++) end = printByte(end, ZERO);
    return end;
  }
  if (point > 0) {
    insertPoint(at + <usize>point);
    return end + 1;
  }
  store<u64>(at, EIGHT_ZEROS);
  store<u8>(at, POINT, 1);
  return printUnsigned(at + <usize>(2 - point), digits);
}
