// A running machine's page, and the parts that plug into it.
//
// `Page.plug(name, start)` adds a part. `start(page)` is called for each machine that is mounted, and may return
// an object with either of these:
//
//   change(signal, value, cycle)  for every change of a signal, in order, however brief
//   draw(values)                  once a frame; `values` maps each signal's name to its value at rest
//
// `page` has the `root` element, the `machine`'s description, its `chip` and `runner`, `listen` in place of
// addEventListener, and `lifetime`, an AbortSignal for when the part ends.
//
// A part that throws, there or in a listener that it gave to `page.listen`, is dropped. The others go on.
const WORDS = JSON.parse(document.querySelector("script.words").textContent);

class Page {
  static #starters = new Map();

  #parts = new Map(); // By name: its hooks, and what removes its listeners.
  #lifetime = new AbortController();
  #values = null; // Until a signal changes.

  static plug(name, start) {
    Page.#starters.set(name, start);
  }

  constructor(root, machine, chip) {
    this.root = root;
    this.chip = chip;
    this.runner = new Runner(chip, () => this.#draw());
    chip.onMoving = () => {
      this.#values = null;
      this.runner.wake();
    };
    chip.onChange = (signal, value, cycle) => this.#change(signal, value, cycle);
    document.addEventListener("visibilitychange", () => this.runner.resume(), { signal: this.#lifetime.signal });

    for (const [name, start] of Page.#starters) {
      const part = { hooks: {}, lifetime: new AbortController() };
      this.#parts.set(name, part);
      const listen = (target, type, handler, options = {}) => {
        const guarded = (event) => this.#guard(name, () => handler(event));
        target.addEventListener(type, guarded, { ...options, signal: part.lifetime.signal });
      };
      const page = { root, machine, chip, runner: this.runner, listen, lifetime: part.lifetime.signal };
      this.#guard(name, () => (part.hooks = start(page) ?? {}));
    }

    if (machine.stirMs) {
      // Its chance comes from the time that passes, so let a random time pass and deal again.
      this.runner.pass(Math.ceil(Math.random() * machine.stirMs));
      chip.type("r");
    }
    this.runner.resume();
  }

  close() {
    this.runner.stop();
    this.#lifetime.abort();
    for (const part of this.#parts.values()) part.lifetime.abort();
    this.#parts.clear();
  }

  #change(signal, value, cycle) {
    this.#values = null;
    if (signal.group !== "inner") this.runner.wake();
    for (const [name, { hooks }] of this.#parts) {
      if (hooks.change) this.#guard(name, () => hooks.change(signal, value, cycle));
    }
  }

  #draw() {
    const values = (this.#values ??= this.chip.look());
    if (!values) return;
    for (const [name, { hooks }] of this.#parts) this.#guard(name, () => hooks.draw?.(values));
  }

  #guard(name, action) {
    try {
      action();
    } catch (error) {
      console.error(error);
      this.#parts.get(name)?.lifetime.abort();
      this.#parts.delete(name);
      this.root.querySelector(".trouble").append(WORDS.broken.replace("{part}", WORDS.parts[name] ?? name), " ");
    }
  }
}
