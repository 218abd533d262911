import type { SingleBar } from "cli-progress";
import { printable } from "../failure.js";

/** Work that ends sooner shows no bar, and does not load one. */
const QUIET_MILLISECONDS = 300;

function showTime(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** One bar on a terminal's stderr for all inputs of a run. */
export class Progress {
  private bar?: SingleBar;
  private timer?: NodeJS.Timeout;
  private done = 0;
  private caption = "";
  private first?: { index: number; fraction: number; time: number };

  constructor(
    private readonly total: number,
    isWanted: boolean,
  ) {
    if (isWanted && process.stderr.isTTY) {
      this.timer = setTimeout(() => void this.show(), QUIET_MILLISECONDS);
    }
  }

  private async show(): Promise<void> {
    const { SingleBar } = (await import("cli-progress")).default;
    if (!this.timer) return;
    this.bar = new SingleBar({
      format: ({ barsize = 0 }, { progress }, { caption }) => {
        const filled = "#".repeat(Math.round(progress * barsize)).padEnd(barsize, ".");
        const line = `${filled} ${Math.floor(100 * progress)}% ${caption}`;
        return line.slice(0, (process.stderr.columns || 80) - 1);
      },
      barsize: 24,
      linewrap: true,
      forceRedraw: true,
      clearOnComplete: true,
    });
    this.bar.start(this.total, this.done, { caption: this.caption });
  }

  /** `fraction` is how far the input at `index` has come. The bar never goes back. */
  update(index: number, input: string, fraction: number): void {
    if (!this.timer) return;
    this.done = Math.max(this.done, index + fraction);
    this.caption = `${this.total > 1 ? `${index + 1}/${this.total} ` : ""}${printable(input)}`;
    this.bar?.update(this.done, { caption: this.caption });
  }

  /** As `update`, with the time left at the pace since the input's first report. */
  updateLong(index: number, input: string, fraction: number): void {
    const now = performance.now();
    if (this.first?.index !== index) this.first = { index, fraction, time: now };
    const seconds =
      ((now - this.first.time) / 1000 / (fraction - this.first.fraction)) * (1 - fraction);
    this.update(
      index,
      Number.isFinite(seconds) ? `${showTime(seconds)} left, ${input}` : input,
      fraction,
    );
  }

  /** Makes room for a line of text. The bar comes back below it. */
  clearLine(): void {
    if (this.bar) process.stderr.write("\r\x1b[K");
  }

  stop(): void {
    clearTimeout(this.timer);
    this.bar?.stop();
    this.timer = this.bar = undefined;
  }
}
