const WHOLE = new Intl.NumberFormat("en");
const SHORT = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

export function showNumber(value: number): string {
  const size = Math.abs(value);
  if (Number.isFinite(size) && (size >= 1e12 || (size > 0 && size < 1e-6)))
    return value.toExponential(2);
  return size >= 1000 ? WHOLE.format(Math.round(value)) : SHORT.format(value);
}

/** A value of the file, with the digits that float32 holds. */
export function showValue(value: number): string {
  return String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(7)));
}

/** A coordinate, with as many decimals as a length of `step` needs. */
export function showPosition(value: number, step = 1): string {
  return value.toFixed(Math.max(1, Math.min(9, 1 - Math.floor(Math.log10(step)))));
}

export function plural(count: number, noun: string): string {
  return count === 1 ? noun : `${noun}s`;
}
