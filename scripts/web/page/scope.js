// The oscilloscope. It follows the last change of its signals, until it is held on a copy of their history.
class Scope {
  static KEPT_MS = 60_000;
  static FIRST_SPAN_MS = 5000;
  static SHORTEST_SPAN = 12; // In cycles, as every time here is.
  static LEAD = 0.15; // How much of the screen follows the last change.
  static REACH_PX = 14; // From a finger to an edge or a cursor.
  static TAP_PX = 5;

  #held = null; // The traces, their end and their earliest time, and where the screen starts.
  #cursors = [];
  #nextCursor = 0;
  #pointers = new Map(); // Where each is, across the canvas.
  #drag = null;
  #drawn = "";
  #isInView = false;

  constructor(page) {
    const { root, machine, listen, lifetime } = page;
    this.page = page;
    this.kept = Scope.KEPT_MS * machine.cyclesPerMs;
    this.span = Scope.FIRST_SPAN_MS * machine.cyclesPerMs;
    const signals = machine.signals.filter((signal) => Object.hasOwn(WORDS.groups, signal.group));
    this.traces = new Map(signals.map((signal) => [signal, new Trace([0], [signal.restless ? undefined : 0])]));
    this.chooser = new Chooser(page, this.traces, (signal, isChosen) => this.#choose(signal, isChosen));

    const part = (selector) => root.querySelector(`.scope ${selector}`);
    const canvas = part("canvas");
    this.plot = new Plot(canvas, machine.cyclesPerMs);
    this.holdButton = part(".hold");
    this.readout = part(".cursors");

    const on = (target, type, handler, options) => {
      listen(
        target,
        type,
        (event) => {
          handler(event);
          this.#render();
        },
        options,
      );
    };
    on(this.holdButton, "click", () => (this.#held ? this.#release() : this.#hold()));
    on(part(".zoom-in"), "click", () => this.#zoom(1 / 2));
    on(part(".zoom-out"), "click", () => this.#zoom(2));
    on(part(".earlier"), "click", () => this.#pan(-this.span / 3));
    on(part(".later"), "click", () => this.#pan(this.span / 3));
    on(part(".save"), "click", () => this.#save());
    on(canvas, "pointerdown", (event) => this.#pointerDown(event));
    on(canvas, "pointermove", (event) => this.#pointerMove(event));
    for (const type of ["pointerup", "pointercancel"]) on(canvas, type, (event) => this.#pointerUp(event));
    on(canvas, "wheel", (event) => this.#wheel(event), { passive: false });

    const observer = new IntersectionObserver((entries) => {
      this.#isInView = entries.at(-1).isIntersecting;
      page.runner.wake();
    });
    observer.observe(canvas);
    lifetime.addEventListener("abort", () => observer.disconnect());
    on(window, "resize", () => {});
    this.#render();
  }

  change(signal, value, cycle) {
    this.traces.get(signal)?.add(cycle, value, this.kept);
  }

  draw() {
    if (this.#isInView) this.#render();
  }

  // What is on the screen.
  #view() {
    const traces = this.#held?.traces ?? this.traces;
    const rows = this.chooser.shown(traces).map((signal) => [signal, traces.get(signal)]);
    if (this.#held) return { ...this.#held, rows };
    const now = this.page.chip.cycle;
    const lastChange = Math.max(0, ...rows.map(([, trace]) => trace.lastChange));
    const end = Math.min(now, lastChange + Scope.LEAD * this.span);
    return { traces, rows, now, earliest: Math.max(0, end - this.kept), start: Math.max(0, end - this.span) };
  }

  #render() {
    const { rows, start, now } = this.#view();
    const end = Math.min(now, start + this.span);
    const lastChanges = rows.map(([signal, trace]) => [signal.name, trace.lastChange]);
    const picture = String([
      lastChanges,
      start,
      end,
      this.span,
      this.#cursors,
      this.plot.canvas.clientWidth,
      !this.#held,
    ]);
    if (picture === this.#drawn) return;
    this.#drawn = picture;
    this.plot.draw(rows, start, this.span, now, this.#cursors);
    this.holdButton.ariaPressed = Boolean(this.#held);
    const text = this.#measurement();
    if (this.readout.textContent !== text) this.readout.textContent = text;
  }

  #measurement() {
    if (!this.#cursors.length) return WORDS.cursors;
    const times = this.#cursors.map((cycle) => cycle / this.page.machine.cyclesPerMs);
    const precisionMs = Math.min(1, this.span / this.page.machine.cyclesPerMs / 100);
    const readings = times.map((ms, number) => `${"AB"[number]} = ${instant(ms, precisionMs)}`);
    if (times.length === 2) readings.push(`Δ = ${duration(Math.abs(times[1] - times[0]))}`);
    return readings.join(" · ");
  }

  // A restless signal is recorded only while it is chosen.
  #choose(signal, isChosen) {
    const { chip, runner } = this.page;
    if (isChosen && signal.restless) this.#release();
    runner.act(() => chip.watch(signal, isChosen || !signal.restless));
    this.#render();
  }

  #hold() {
    if (this.#held) return;
    const { now, earliest, start } = this.#view();
    const traces = new Map([...this.traces].map(([signal, trace]) => [signal, trace.copy()]));
    this.#held = { traces, now, earliest, start };
  }

  #release() {
    this.#held = null;
    this.#cursors = [];
    this.#nextCursor = 0;
  }

  #pan(cycles) {
    this.#hold();
    const { start, earliest, now } = this.#held;
    this.#held.start = Math.max(earliest, Math.min(start + cycles, now - this.span / 2));
  }

  // The time `pivot` keeps its place on the screen. Without one, the cursors come to the middle.
  #zoom(factor, pivot) {
    const before = this.span;
    this.span = Math.max(Scope.SHORTEST_SPAN, Math.min(before * factor, this.kept));
    if (!this.#held) return;
    const { start } = this.#held;
    const cursors = this.#cursors.filter((time) => time >= start && time <= start + before);
    const middle = cursors.length ? (cursors[0] + cursors.at(-1)) / 2 : start + before / 2;
    if (pivot === undefined) this.#pan(middle - this.span / 2 - start);
    else this.#pan((pivot - start) * (1 - this.span / before));
  }

  // The plain wheel scrolls the page, unless the picture is held.
  #wheel(event) {
    if (!this.#held && !event.ctrlKey) return;
    event.preventDefault();
    this.#hold();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.#pan(event.deltaX * this.plot.cyclesPerPixel);
    else this.#zoom(1.25 ** Math.sign(event.deltaY), this.plot.time(event.offsetX));
  }

  #pointerDown(event) {
    event.target.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, event.offsetX);
    const cursor = this.#cursors.findLastIndex((time) => Math.abs(this.plot.x(time) - event.offsetX) < Scope.REACH_PX);
    this.#drag = { cursor, hasMoved: this.#pointers.size > 1 };
  }

  // One pointer drags a cursor or the picture, and two pinch it.
  #pointerMove(event) {
    const from = this.#pointers.get(event.pointerId);
    const to = event.offsetX;
    if (from === undefined || (!this.#drag.hasMoved && Math.abs(to - from) < Scope.TAP_PX)) return;
    this.#drag.hasMoved = true;
    this.#pointers.set(event.pointerId, to);
    this.#hold();
    const other = [...this.#pointers].find(([pointer]) => pointer !== event.pointerId)?.[1];
    if (other !== undefined) {
      const apart = (x) => Math.max(Scope.REACH_PX, Math.abs(x - other));
      this.#zoom(apart(from) / apart(to), this.plot.time(other));
    } else if (this.#drag.cursor >= 0) {
      this.#cursors[this.#drag.cursor] = this.#snapped(event);
    } else {
      this.#pan((from - to) * this.plot.cyclesPerPixel);
    }
  }

  #pointerUp(event) {
    const wasDown = this.#pointers.delete(event.pointerId);
    if (!wasDown || this.#drag.hasMoved || event.type === "pointercancel") return;
    this.#hold();
    this.#cursors[this.#nextCursor] = this.#snapped(event);
    this.#nextCursor = 1 - this.#nextCursor;
  }

  // The time under a pointer, or that of an edge beside it in its row.
  #snapped(event) {
    const { rows, now, earliest } = this.#view();
    const time = Math.round(Math.max(earliest, Math.min(this.plot.time(event.offsetX), now)));
    const edge = rows[this.plot.row(event.offsetY)]?.[1].nearestChange(time);
    return Math.abs(edge - time) < Scope.REACH_PX * this.plot.cyclesPerPixel ? edge : time;
  }

  #save() {
    const { traces, earliest, now } = this.#view();
    const file = new Blob([toVcd(traces, Math.floor(earliest), now, this.page.machine.cyclesPerMs)]);
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file) });
    link.download = `${this.page.root.dataset.machine || "igroteka"}.vcd`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }
}

Page.plug("oscilloscope", (page) => new Scope(page));
