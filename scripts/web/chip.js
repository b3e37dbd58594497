// The compiled netlist. An event, in or out, is four numbers: a cycle, a place, a value and its top half.
class Chip {
  constructor(exports, machine, onChange) {
    this.exports = exports;
    this.inputs = machine.inputs;
    this.addresses = machine.addresses;
    this.onChange = onChange;
    this.memory = new Uint32Array(exports.memory.buffer);
    this.words = [];
    this.cycle = 0;
  }

  static async load(machine, onChange) {
    const bytes = Uint8Array.from(atob(machine.wasm), (it) => it.charCodeAt(0));
    return new Chip((await WebAssembly.instantiate(bytes)).instance.exports, machine, onChange);
  }

  value({ offset, width, signed }) {
    const top = (this.words[offset >> 5] ?? 0) << (32 - width - (offset & 31));
    return signed ? top >> (32 - width) : top >>> (32 - width);
  }

  // Gives each of `levels` to the inputs for a cycle, then leaves the last. `each` hears of every such cycle.
  run(cycles, levels, each = () => {}) {
    const { stimulus, log, results, input } = this.addresses;
    this.memory.set([...levels.flatMap((level, at) => [at, input, level, 0]), cycles], stimulus / 4);
    this.exports.run(cycles);
    const [done, , logged] = this.memory.subarray(results / 4);
    let heard = 0;
    for (let at = log / 4, left = logged; left--; at += 4) {
      while (heard < Math.min(this.memory[at], levels.length)) each(heard++);
      this.words[this.memory[at + 1]] = this.memory[at + 2];
      this.onChange(this.cycle + this.memory[at], this.memory[at + 1]);
    }
    while (heard < levels.length) each(heard++);
    this.cycle += done;
  }

  get accepting() {
    return Boolean(this.words[0] & 2);
  }

  get touching() {
    return Boolean(this.words[0] & 4);
  }

  get drained() {
    return Boolean(this.words[0] & 8);
  }

  type(bytes) {
    const levels = bytes.slice(0, 512).map((byte) => (byte << this.inputs.key) | (1 << this.inputs.pressed));
    this.run(levels.length + 16, [...levels, 0]);
  }

  touch(target, closes) {
    this.run(16, [(target << this.inputs.key) | (1 << this.inputs.touched) | (closes << this.inputs.closes), 0]);
  }

  // A grid's cells in reading order, or null while the machine is computing.
  read(grid) {
    const hold = 1 << this.inputs.hold;
    this.run(200, [hold]);
    if (!(this.words[0] & 1)) return null;
    const addresses = Array.from({ length: grid.rows * grid.columns }, (_, at) =>
      hold | (Math.floor(at / grid.columns) << this.inputs.row) | (at % grid.columns << this.inputs.column));
    const cells = [];
    this.run(addresses.length, addresses, () => cells.push(this.value(grid)));
    return cells;
  }
}
