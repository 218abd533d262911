/** A binary heap of whole numbers. The lowest key comes first, and among equals the lowest number. */
export class PriorityQueue {
  private readonly keys: number[] = [];
  private readonly items: number[] = [];

  get size(): number {
    return this.items.length;
  }

  get leastKey(): number {
    return this.keys[0];
  }

  push(key: number, item: number): void {
    this.rise(this.size, key, item);
  }

  pop(): number {
    const { keys, items } = this;
    const least = items[0];
    const key = keys.pop()!;
    const item = items.pop()!;
    if (items.length === 0) return least;
    // The gap sinks to the bottom, from where the last item seldom rises far.
    let gap = 0;
    for (let child = 1; child < items.length; gap = child, child = 2 * child + 1) {
      if (child + 1 < items.length && this.isBefore(keys[child + 1], items[child + 1], child))
        child++;
      keys[gap] = keys[child];
      items[gap] = items[child];
    }
    this.rise(gap, key, item);
    return least;
  }

  private isBefore(key: number, item: number, at: number): boolean {
    return key < this.keys[at] || (key === this.keys[at] && item < this.items[at]);
  }

  private rise(gap: number, key: number, item: number): void {
    const { keys, items } = this;
    for (let parent; gap > 0 && this.isBefore(key, item, (parent = (gap - 1) >> 1)); gap = parent) {
      keys[gap] = keys[parent];
      items[gap] = items[parent];
    }
    keys[gap] = key;
    items[gap] = item;
  }
}
