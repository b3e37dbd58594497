// The strip of waveforms: the signals that changed last, in the panel's order.
class Scope {
  static ROWS = 8;
  static ROW = 22;
  static KEPT_MS = 10000;

  constructor(canvas, signals) {
    this.canvas = canvas;
    this.traces = new Map(signals.map((it) => [it, [[-Infinity, 0]]]));
    this.frozen = null;
  }

  // Returns whether that is a change.
  note(signal, ms, value) {
    const trace = this.traces.get(signal);
    if (trace.at(-1)[1] === value) return false;
    if (ms) trace.push([ms, value]);
    else trace[0][1] = value;
    while (trace[1]?.[0] < ms - Scope.KEPT_MS) trace.shift();
    return ms > 0;
  }

  freeze(now) {
    this.frozen = now === null ? null : { now, traces: new Map([...this.traces].map(([it, all]) => [it, [...all]])) };
  }

  draw(present, span) {
    const { now, traces } = this.frozen ?? { now: present, traces: this.traces };
    const last = (signal) => Math.max(-1, traces.get(signal).at(-1)[0]);
    const recent = [...traces.keys()].sort((a, b) => last(b) - last(a)).slice(0, Scope.ROWS);
    const width = this.canvas.clientWidth, height = recent.length * Scope.ROW + 8, left = 96;
    this.canvas.style.height = `${height}px`;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px monospace";
    pen.fillStyle = "#17301f";
    for (let line = 0; line <= 10; line++) pen.fillRect(left + (line * (width - left - 8)) / 10, 0, 1, height);
    pen.fillStyle = pen.strokeStyle = "#7dffa0";
    const x = (ms) => left + Math.max(0, 1 - (now - ms) / span) * (width - left - 8);
    [...traces].filter(([signal]) => recent.includes(signal)).forEach(([signal, trace], row) => {
      const top = 8 + row * Scope.ROW, bottom = top + 13, bus = signal.width > 1 || signal.words;
      pen.fillText(signal.name, 8, bottom - 2, left - 14);
      pen.beginPath();
      trace.forEach(([ms, value], at) => {
        const from = x(ms), to = x(trace[at + 1]?.[0] ?? now), text = `${signal.words?.[value] ?? value}`;
        if (to === left) return;
        if (!bus) for (const end of [from, to]) pen.lineTo(end, value ? top : bottom);
        else pen.rect(from, top, to - from, bottom - top);
        if (bus && pen.measureText(text).width < to - from - 6) pen.fillText(text, from + 4, bottom - 3);
      });
      pen.stroke();
    });
  }
}
