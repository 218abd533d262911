fn bitsBelow(bit: u32) -> u32 {
  return (1u << bit) - 1u;
}

// The same for any count. From 32 on it gives all bits.
fn firstBits(count: u32) -> u32 {
  return select(bitsBelow(count & 31u), 0xffffffffu, count >= 32u);
}

fn bitsUpTo(bit: u32) -> u32 {
  return 0xffffffffu >> (31u - bit);
}

fn withoutLowestBit(bits: u32) -> u32 {
  return bits & (bits - 1u);
}

// These two are undefined for 0, which lets them be faster than the built-in functions.
fn highestBit(bits: u32) -> u32 {
  return firstLeadingBit(bits);
}

fn lowestBit(bits: u32) -> u32 {
  return countOneBits(~bits & (bits - 1u));
}

fn hasBit(bits: u32, bit: u32) -> bool {
  return ((bits >> bit) & 1u) != 0u;
}
