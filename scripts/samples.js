// Synthetic inputs for the first run: a micrograph of cells and a scan of an orchard.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { writeCloud, writeGrid } from "vicinal/node";

/** A linear congruential generator, so that every run makes the same files. */
function randomNumbers(state) {
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

function cells(random) {
  const [height, width] = [480, 640];
  const data = Uint8ClampedArray.from({ length: height * width }, () => 20 + 25 * random());
  for (let cell = 0; cell < 70; cell++) {
    const [row, column, radius] = [random() * height, random() * width, 8 + 16 * random()];
    const brightness = 140 + 60 * random();
    for (let y = Math.max(0, Math.ceil(row - radius)); y < Math.min(height, row + radius); y++) {
      for (
        let x = Math.max(0, Math.ceil(column - radius));
        x < Math.min(width, column + radius);
        x++
      ) {
        const depth = radius - Math.hypot(y - row, x - column);
        data[y * width + x] += brightness * Math.max(0, Math.min(1, depth / 3));
      }
    }
  }
  return { data, shape: [height, width] };
}

function orchard(random) {
  const points = [];
  for (let tree = 0; tree < 24; tree++) {
    const [x, y] = [tree % 6, Math.floor(tree / 6)].map((place) => 4 + 7 * place + 2 * random());
    const crown = 1.2 + random();
    for (let leaf = 0; leaf < 2000; leaf++) {
      const [angle, up] = [2 * Math.PI * random(), 2 * random() - 1];
      const reach = crown * (0.8 + 0.2 * random());
      const out = reach * Math.sqrt(1 - up * up);
      points.push(x + out * Math.cos(angle), y + out * Math.sin(angle), 4 + reach * up);
    }
  }
  for (let stray = 0; stray < 600; stray++) points.push(45 * random(), 31 * random(), 8 * random());
  return Float32Array.from(points);
}

export async function writeSamples(folder) {
  mkdirSync(folder, { recursive: true });
  await writeGrid(join(folder, "cells.png"), cells(randomNumbers(1)));
  await writeCloud(join(folder, "orchard.ply"), orchard(randomNumbers(2)));
}
