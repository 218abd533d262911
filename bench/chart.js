// One bar for each group of rows and each peer, on a logarithmic scale: wins go right, losses left.
import { comparisons, showRatio } from "./format.js";

const [WIDTH, NAMES_WIDTH, FIGURES_WIDTH, LINE, TOP] = [970, 400, 110, 20, 56];
const [WIN, LOSS] = ["#2166ac", "#b2182b"];

const escape = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

function barsOf(rows) {
  const groups = new Map();
  for (const row of rows.filter(({ error }) => !error)) {
    const engine = { gpu: "GPU", job: `Job, ${row.backend}:`, cpu: `CPU×${row.threads}` }[
      row.engine
    ];
    for (const { name, ratio } of comparisons(row)) {
      const key = `${engine} ${row.group} against ${name}`;
      groups.set(key, [...(groups.get(key) ?? []), Math.log2(ratio)]);
    }
  }
  return [...groups].map(([name, powers]) => ({
    name,
    mean: powers.reduce((sum, power) => sum + power) / powers.length,
    low: Math.min(...powers),
    high: Math.max(...powers),
  }));
}

export function chartOf(rows) {
  const bars = barsOf(rows);
  const left = Math.floor(Math.min(-1, ...bars.map(({ low }) => low)));
  const right = Math.ceil(Math.max(1, ...bars.map(({ high }) => high)));
  const step = (WIDTH - NAMES_WIDTH - FIGURES_WIDTH) / (right - left);
  const x = (power) => Math.round(NAMES_WIDTH + (power - left) * step);
  const bottom = TOP + LINE * bars.length;
  const parts = [
    `<rect width="100%" height="100%" fill="white"/>`,
    `<text x="8" y="20">Times as fast as the peer: geometric mean, with a line from the worst row to the best. * is a reference figure for an H100.</text>`,
  ];
  for (let power = 2 * Math.ceil(left / 2); power <= right; power += 2) {
    const label = power < 0 ? `1/${2 ** -power}` : `${2 ** power}×`;
    parts.push(
      `<path d="M${x(power)} ${TOP - 4}V${bottom}" stroke="${power === 0 ? "black" : "#ddd"}"/>`,
      `<text x="${x(power)}" y="${TOP - 10}" text-anchor="middle">${label}</text>`,
    );
  }
  bars.forEach(({ name, mean, low, high }, index) => {
    const y = TOP + LINE * index;
    const colour = mean >= 0 ? WIN : LOSS;
    const [start, end] = [x(Math.min(mean, 0)), x(Math.max(mean, 0))];
    parts.push(
      `<text x="${NAMES_WIDTH - 10}" y="${y + 13}" text-anchor="end">${escape(name)}</text>`,
      `<rect x="${start}" y="${y + 2}" width="${end - start}" height="14" fill="${colour}" opacity="0.7"/>`,
      `<path d="M${x(low)} ${y + 9}H${x(high)}" stroke="black"/>`,
      `<text x="${WIDTH - 8}" y="${y + 13}" text-anchor="end" fill="${colour}">${showRatio(2 ** mean)}</text>`,
    );
  });
  const frame = `viewBox="0 0 ${WIDTH} ${bottom + 10}" font-family="sans-serif" font-size="12"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${frame}>\n${parts.join("\n")}\n</svg>\n`;
}
