// The compiled machine. There is no game logic in this page's script: keys go in as bytes, and values come out.
class Chip {
  static QUEUE_DEPTH = 512;
  static ANSWER_CYCLES = 16; // For a key or a finger to reach the machine.
  static PIPELINE_CYCLES = 200; // For the indicators to catch up once the machine is idle.
  static FLOOD = 100_000; // An optional signal that changes this often within a second is no longer watched.

  cycle = 0;
  #unwatched = new Set();
  #changeCounts = new Map(); // Of optional signals, in the present second.
  #second = 0;
  onChange = () => {}; // Hears (signal, value, cycle) for each change of a signal.
  onMoving = () => {}; // Hears that the indicators may be changing.

  constructor(exports, machine) {
    this.exports = exports;
    this.machine = machine;
    this.memory = new DataView(exports.memory.buffer);
    this.state = new Uint8Array(exports.memory.buffer).subarray(machine.memory.state, machine.memory.end);
    this.savedState = new Uint8Array(this.state.length);
    this.movingOutput = machine.signals.length + Object.keys(machine.status).indexOf("moving");
    for (const signal of machine.signals.filter(({ optional }) => optional)) {
      this.#unwatched.add(signal);
      this.watch(signal, !signal.restless);
    }
  }

  static async load(machine) {
    const bytes = Uint8Array.from(atob(machine.wasm), (character) => character.charCodeAt(0));
    const { instance } = await WebAssembly.instantiate(bytes);
    return new Chip(instance.exports, machine);
  }

  // One of the kiosk's flags: idle, touching, drained, accepting, moving or gathering.
  is(flag) {
    return Boolean(this.memory.getUint8(this.machine.status[flag]));
  }

  // A number, or a BigInt if the signal has more than 32 bits.
  value(signal, address = signal.address) {
    if (signal.width > 32) {
      const bits = this.memory.getBigUint64(address, true);
      return signal.signed ? BigInt.asIntN(signal.width, bits) : bits;
    }
    const bits = this.memory.getUint32(address, true);
    const spare = 32 - signal.width;
    return signal.signed ? (bits << spare) >> spare : bits;
  }

  // An optional signal that is not watched reads 0, and is reported once as undefined.
  watch(signal, isWatched) {
    if (!signal.optional || isWatched !== this.#unwatched.has(signal)) return;
    if (isWatched) this.#unwatched.delete(signal);
    else this.#unwatched.add(signal);
    this.#changeCounts.delete(signal);
    this.#set(`watch.${signal.name}`, Number(isWatched));
    this.onChange(signal, isWatched ? this.value(signal) : undefined, this.cycle);
  }

  run(cycles) {
    const end = this.cycle + cycles;
    while (this.cycle < end) {
      const { done, logged } = this.#call(end - this.cycle); // It stops early when its log is full.
      this.#report(logged);
      this.cycle += done;
      this.#stemFloods();
    }
  }

  type(keys) {
    this.#set("pressed", 1);
    for (const byte of new TextEncoder().encode(keys).slice(0, Chip.QUEUE_DEPTH)) {
      this.#set("key", byte);
      this.run(1);
    }
    this.#set("pressed", 0);
    this.run(Chip.ANSWER_CYCLES);
  }

  touch(action) {
    this.#set("touch", action);
    this.#set("touched", 1);
    this.run(1);
    this.#set("touched", 0);
    this.run(Chip.ANSWER_CYCLES);
  }

  // Every signal's value by its name, with a grid's cells in reading order; or null in a long computation.
  // The cycles that this costs are taken back.
  look() {
    this.savedState.set(this.state);
    this.#set("paused", 1);
    let values = null;
    for (let waited = 0; !values && waited < this.machine.cyclesPerMs; waited += Chip.PIPELINE_CYCLES) {
      const wasIdle = this.is("idle");
      this.#call(Chip.PIPELINE_CYCLES);
      if (wasIdle && this.is("idle"))
        values = new Map(this.machine.signals.map((signal) => [signal.name, this.#read(signal)]));
    }
    this.state.set(this.savedState);
    return values;
  }

  #read(signal) {
    if (signal.group !== "grids") return this.value(signal);
    return Array.from({ length: signal.rows * signal.columns }, (_, cell) => {
      this.#set(`panel.${signal.name}.row`, Math.floor(cell / signal.columns));
      this.#set(`panel.${signal.name}.column`, cell % signal.columns);
      this.#call(1);
      return this.value(signal);
    });
  }

  #set(input, value) {
    this.memory.setUint32(this.machine.inputs[input], value, true);
  }

  #call(cycles) {
    const { stimulus, results } = this.machine.memory;
    this.memory.setUint32(stimulus, cycles, true); // An empty stimulus is only its end.
    this.exports.run(cycles);
    if (this.memory.getUint32(results + 12, true)) throw new Error("the logic oscillates within a cycle");
    return { done: this.memory.getUint32(results, true), logged: this.memory.getUint32(results + 8, true) };
  }

  // An event of the log is a cycle and an output's number, of four bytes each, and a value of eight.
  #report(logged) {
    const { signals, memory } = this.machine;
    for (let event = memory.log; event < memory.log + 16 * logged; event += 16) {
      const output = this.memory.getUint32(event + 4, true);
      const signal = signals[output];
      if (output === this.movingOutput) {
        this.onMoving();
      } else if (signal && signal.group !== "grids" && !this.#unwatched.has(signal)) {
        if (signal.optional) this.#changeCounts.set(signal, (this.#changeCounts.get(signal) ?? 0) + 1);
        this.onChange(signal, this.value(signal, event + 8), this.cycle + this.memory.getUint32(event, true));
      }
    }
  }

  #stemFloods() {
    for (const [signal, count] of this.#changeCounts) if (count > Chip.FLOOD) this.watch(signal, false);
    const second = Math.floor(this.cycle / this.machine.cyclesPerMs / 1000);
    if (second !== this.#second) this.#changeCounts.clear();
    this.#second = second;
  }
}
