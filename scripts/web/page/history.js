// One signal's changes: at least those of the last minute, unless there are too many. Times are in clock cycles.
class Trace {
  static MOST_CHANGES = 250_000;

  // Its value is unknown before `times[0]`, and wherever it is undefined.
  constructor(times, values) {
    this.times = times;
    this.values = values;
  }

  get lastChange() {
    return this.times.at(-1);
  }

  add(time, value, keptCycles) {
    if (time === this.lastChange) {
      this.values[this.values.length - 1] = value;
      return;
    }
    this.times.push(time);
    this.values.push(value);
    // Dropping costs a copy, so it waits until there is plenty to drop.
    if (this.times.length > Trace.MOST_CHANGES) this.#drop(Trace.MOST_CHANGES / 2);
    else if (this.times[1] < time - 1.25 * keptCycles) this.#drop(this.indexAt(time - keptCycles));
  }

  copy() {
    return new Trace(this.times.slice(), this.values.slice());
  }

  // Of the last change up to `time`, or -1.
  indexAt(time) {
    let low = 0;
    let high = this.times.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.times[middle] <= time) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  valueAt(time) {
    return this.values[this.indexAt(time)];
  }

  nearestChange(time) {
    const index = this.indexAt(time);
    const before = this.times[index] ?? -Infinity;
    const after = this.times[index + 1] ?? Infinity;
    return time - before <= after - time ? before : after;
  }

  #drop(count) {
    this.times.splice(0, count);
    this.values.splice(0, count);
  }
}
