// Numbers and facts as summaries and hints print them.
export { countSet } from "../cpu/rows.js";

/** `toLocaleString` takes 20 ms to load its tables. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function rounded(value: number): string {
  return String(Number(value.toPrecision(6)));
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
