// Keeps the chip's time in step with the wall clock, and asks for frames only while something is happening.
class Runner {
  static LIVELY_MS = 600; // Frames go on for this long after the last change.
  static IDLE_POLL_MS = 200; // Then time still passes, since timers and chance need it, but in larger steps.
  static LONGEST_GAP_MS = 500; // Any more time between two frames is skipped.
  static BUDGET_MS = 50; // And so is what cannot be computed in this much.
  static AFTER_TICK_CYCLES = 8; // It rests just after a tick, so that delays from a key are whole milliseconds.

  speed = 1; // Of the machine's time to the wall clock's.
  paused = false;
  #wall = performance.now();
  #owedMs = 0;
  #livelyUntil = 0;
  #frameRequest = 0;
  #pollTimer = 0;
  #stopped = false;

  constructor(chip, onFrame) {
    this.chip = chip;
    this.onFrame = onFrame;
  }

  setSpeed(speed) {
    this.act(() => (this.speed = speed));
  }

  setPaused(paused) {
    this.act(() => (this.paused = paused));
  }

  // Pauses, and lets `ms` pass a millisecond at a time, or less if `isDone` says so after one.
  step(ms = 1, isDone = () => false) {
    this.act(() => {
      this.paused = true;
      for (let passed = 0; passed < ms; passed++) {
        this.pass(1);
        if (isDone()) break;
      }
    });
  }

  // Does something to the chip at the present moment, and shows what comes of it.
  act(action) {
    this.#catchUp();
    action();
    this.wake();
  }

  pass(ms) {
    const { cyclesPerMs } = this.chip.machine;
    const end = (Math.floor(this.chip.cycle / cyclesPerMs) + ms) * cyclesPerMs + Runner.AFTER_TICK_CYCLES;
    this.chip.run(end - this.chip.cycle);
  }

  // Asks for frames for a while.
  wake() {
    this.#livelyUntil = performance.now() + Runner.LIVELY_MS;
    if (!this.#frameRequest) this.#schedule();
  }

  // After the page was hidden: that time does not count.
  resume() {
    this.#wall = performance.now();
    this.wake();
  }

  stop() {
    this.#stopped = true;
    this.#schedule();
  }

  #catchUp() {
    const wall = performance.now();
    if (!this.paused) this.#owedMs += Math.min(wall - this.#wall, Runner.LONGEST_GAP_MS) * this.speed;
    this.#wall = wall;
    let ms = Math.floor(this.#owedMs);
    this.#owedMs -= ms;
    for (; ms > 0 && performance.now() < wall + Runner.BUDGET_MS; ms -= 10) this.pass(Math.min(ms, 10));
    if (ms > 0) this.wake(); // A machine that is hard to keep up with needs every frame.
  }

  #frame() {
    try {
      this.#catchUp();
      if (this.chip.is("moving") && !this.paused) this.wake();
      this.onFrame();
    } catch (error) {
      this.stop();
      throw error;
    }
    this.#schedule();
  }

  #schedule() {
    cancelAnimationFrame(this.#frameRequest);
    clearTimeout(this.#pollTimer);
    this.#frameRequest = 0;
    if (this.#stopped || document.hidden) return;
    if (performance.now() < this.#livelyUntil) this.#frameRequest = requestAnimationFrame(() => this.#frame());
    else if (!this.paused) this.#pollTimer = setTimeout(() => this.#frame(), Runner.IDLE_POLL_MS);
  }
}
