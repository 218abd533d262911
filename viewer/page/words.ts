const WHOLE = new Intl.NumberFormat("en");
const SHORT = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

export function showNumber(value: number): string {
  return Math.abs(value) >= 1000 ? WHOLE.format(Math.round(value)) : SHORT.format(value);
}

/** A coordinate, with as many decimals as a length of `step` needs. */
export function showPosition(value: number, step = 1): string {
  return value.toFixed(Math.max(1, Math.min(9, 1 - Math.floor(Math.log10(step)))));
}

export function plural(count: number, noun: string): string {
  return count === 1 ? noun : `${noun}s`;
}

export function counted(count: number, noun: string): string {
  return `${showNumber(count)} ${plural(count, noun)}`;
}

export function capitalised(word: string): string {
  return word[0].toUpperCase() + word.slice(1);
}
