// Numbers and facts as summaries and hints print them.

/** `toLocaleString` takes 20 ms to load its tables. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function countSet(flags: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < flags.length; at++) count += flags[at];
  return count;
}

export function rounded(value: number): string {
  return String(Number(value.toPrecision(6)));
}

export function capitalised(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}
