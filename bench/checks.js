// A time counts only if its result is right.

const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** Integers must be equal, and floats within 1e-6 relative. */
export function checkArrays(actual, expected, source) {
  for (const [name, ours] of Object.entries(actual)) {
    const theirs = expected[name];
    if (ours.length !== theirs.length) {
      throw new Error(`${name} has ${ours.length} values, but ${theirs.length} by ${source}`);
    }
    if (bytesOf(ours).equals(bytesOf(theirs))) continue;
    const slack = ours instanceof Float32Array || ours instanceof Float64Array ? 1e-6 : 0;
    for (let at = 0; at < ours.length; at++) {
      const [a, b] = [ours[at], theirs[at]];
      if (a === b || Math.abs(a - b) <= slack * Math.min(a, b)) continue;
      throw new Error(`${name}[${at}] is ${a}, but ${b} by ${source}`);
    }
  }
}

/** The known largest distances have three decimals, and some peers work in float32. */
const TOLERANCES = { count: 0, pairs: 0, largest: 1e-4, mean: 1e-5 };

export function checkFacts(actual, expected, source) {
  for (const [name, value] of Object.entries(expected)) {
    if (Math.abs(actual[name] - value) <= TOLERANCES[name] * value) continue;
    throw new Error(`${name} is ${actual[name]}, but ${value} by ${source}`);
  }
}
