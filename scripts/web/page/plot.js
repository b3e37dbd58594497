// Draws traces on a canvas, under a time axis. Times are in clock cycles.
class Plot {
  static MARGIN = 8;
  static AXIS = 22;
  static ROW = 40;
  static WAVE = 16; // The height of a trace, under its name.
  static THINNEST = 2; // A briefer value is still drawn this wide.
  static COLOURS = {
    grid: "#1d3a27",
    name: "#bfe8ca",
    trace: "#7dffa0",
    brief: "#ffd84a",
    cursors: ["#62e3f2", "#ff93e2"],
  };

  constructor(canvas, cyclesPerMs) {
    this.canvas = canvas;
    this.cyclesPerMs = cyclesPerMs;
    this.pen = canvas.getContext("2d");
  }

  get cyclesPerPixel() {
    return this.span / (this.width - 2 * Plot.MARGIN);
  }

  x(time) {
    return Plot.MARGIN + (time - this.start) / this.cyclesPerPixel;
  }

  time(x) {
    return this.start + (x - Plot.MARGIN) * this.cyclesPerPixel;
  }

  row(y) {
    return Math.floor((y - Plot.AXIS) / Plot.ROW);
  }

  // `rows` are pairs of a signal and its trace, which is known up to `now`.
  draw(rows, start, span, now, cursors) {
    Object.assign(this, { start, span, now, width: this.canvas.clientWidth });
    this.height = Plot.AXIS + Math.max(1, rows.length) * Plot.ROW + 4;
    this.#clear();
    this.#axis();
    rows.forEach(([signal, trace], row) => {
      const top = Plot.AXIS + row * Plot.ROW;
      this.#heading(signal, trace, top, cursors);
      this.#trace(signal, trace, top + Plot.ROW - Plot.WAVE - 2.5);
    });
    cursors.forEach((time, number) => this.#cursor(time, number));
  }

  #clear() {
    const { canvas, pen } = this;
    canvas.style.height = `${this.height}px`;
    const [width, height] = [this.width, this.height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    pen.font = "12px ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
  }

  // Returns where the text ends.
  #text(text, x, y, colour) {
    this.pen.fillStyle = colour;
    this.pen.fillText(text, x, y);
    return x + this.pen.measureText(text).width;
  }

  // Divisions of 1, 2 or 5 times a power of ten, far enough apart for their labels.
  #axis() {
    const msPerPixel = this.cyclesPerPixel / this.cyclesPerMs;
    const widestLabel = instant((this.start + this.span) / this.cyclesPerMs, 50 * msPerPixel);
    const leastMs = (this.pen.measureText(widestLabel).width + 20) * msPerPixel;
    const decade = 10 ** Math.floor(Math.log10(leastMs));
    const stepMs = [1, 2, 5, 10].map((factor) => factor * decade).find((ms) => ms >= leastMs);
    const step = stepMs * this.cyclesPerMs;
    for (let mark = Math.max(0, Math.ceil(this.start / step)); mark * step <= this.start + this.span; mark++) {
      const x = Math.round(this.x(mark * step));
      this.pen.fillStyle = Plot.COLOURS.grid;
      this.pen.fillRect(x, 0, 1, this.height);
      const label = instant(mark * stepMs, stepMs);
      if (x + 4 + this.pen.measureText(label).width < this.width) this.#text(label, x + 4, 14, Plot.COLOURS.name);
    }
  }

  #heading(signal, trace, top, cursors) {
    let x = this.#text(shortName(signal), Plot.MARGIN, top + 15, Plot.COLOURS.name);
    cursors.forEach((time, number) => {
      const text = `${"AB"[number]}=${valueText(signal, trace.valueAt(time))}`;
      x = this.#text(text, x + 12, top + 15, Plot.COLOURS.cursors[number]);
    });
  }

  #trace(signal, trace, top) {
    const { pen } = this;
    const bottom = top + Plot.WAVE;
    const isBit = signal.width === 1 && !Object.keys(signal.words).length;
    const end = Math.min(this.now, this.start + this.span);
    let textFrom = 0; // A brief value is written beside its mark, before the value that follows.

    pen.beginPath();
    for (let index = Math.max(0, trace.indexAt(this.start)); trace.times[index] <= end; index++) {
      const value = trace.values[index];
      if (value === undefined) continue;
      const left = this.x(Math.max(this.start, trace.times[index]));
      const right = this.x(Math.min(end, trace.times[index + 1] ?? end));
      const text = isBit ? "" : valueText(signal, value);
      const isWhole = trace.times[index] >= this.start && trace.times[index + 1] <= end;

      if (isWhole && right - left < Plot.THINNEST) {
        pen.fillStyle = Plot.COLOURS.brief;
        pen.fillRect(left - 0.5, top - 0.5, Plot.THINNEST, Plot.WAVE + 1);
        const lastUnderMark = Math.max(index + 1, trace.indexAt(this.time(left + Plot.THINNEST)));
        const room = this.x(trace.times[lastUnderMark + 1] ?? this.start + this.span) - left;
        if (pen.measureText(text).width + 5 < room)
          textFrom = this.#text(text, left + 5, bottom - 4, Plot.COLOURS.brief) + 4;
        index = lastUnderMark - 1;
      } else if (isBit) {
        const [level, otherLevel] = value ? [top, bottom] : [bottom, top];
        const beginsWithEdge = index > 0 && trace.times[index] > this.start;
        pen.moveTo(left, beginsWithEdge ? otherLevel : level);
        pen.lineTo(left, level);
        pen.lineTo(right, level);
      } else {
        pen.rect(left, top, right - left, Plot.WAVE);
        const middle = (left + right - pen.measureText(text).width) / 2;
        if (middle > Math.max(left + 2, textFrom)) this.#text(text, middle, bottom - 4, Plot.COLOURS.trace);
      }
    }
    pen.strokeStyle = Plot.COLOURS.trace;
    pen.stroke();
  }

  #cursor(time, number) {
    const x = Math.round(this.x(time));
    this.pen.fillStyle = Plot.COLOURS.cursors[number];
    this.pen.fillRect(x, 0, 1, this.height);
    const flag = number ? x : x - 14; // On either side, so that neither hides the other.
    this.pen.fillRect(flag, 0, 15, 18);
    this.#text("AB"[number], flag + 4, 13, "#000");
  }
}

function shortName(signal) {
  return signal.group === "inner" ? signal.name.replace(/^machine\./, "") : signal.name;
}

function valueText(signal, value) {
  return value === undefined ? "?" : String(signal.words[value] ?? value);
}
