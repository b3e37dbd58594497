// The live schematic. Its contacts and loads follow the machine's signals, and its currents follow its contacts.
class Schematic {
  static WORD_BITS = 32;
  static SEARCH_MS = 1000; // Of the wall clock, for one step to the next change.

  #words = []; // The signals as they are in the cycle of the last change.
  #short = null; // The signals as they were when the rails met.
  #lastChange = -1; // Its cycle.
  #drawn = "";

  constructor(page) {
    const { root, machine, listen } = page;
    this.page = page;
    this.places = machine.schematic.places;
    this.signals = machine.signals.filter((signal) => signal.group === "schematic");
    this.currents = new Currents(machine.schematic.wiring);
    const svg = root.querySelector(".schematic");
    this.sheet = new Sheet(svg, this.places.branches);
    this.notice = root.querySelector(".at-rest");

    listen(root.querySelector(".next-change"), "click", () => this.#stepToChange());
    const point = ({ target }) => this.sheet.point(target.closest(".element:has(.halo), .reference")?.dataset.owner);
    for (const type of ["pointerover", "focusin"]) listen(svg, type, point);
    // A finger leaves as soon as it lifts, so its marks stay until the next touch.
    listen(svg, "pointerleave", (event) => event.pointerType === "touch" || this.sheet.point(null));
    listen(svg, "focusout", (event) => event.relatedTarget && this.sheet.point(null));
  }

  change(signal, value, cycle) {
    if (signal.group !== "schematic") return;
    if (cycle !== this.#lastChange) this.#noteShort();
    this.#lastChange = cycle;
    this.#words[this.signals.indexOf(signal)] = value;
  }

  // A short lasts one cycle, and the relays that made it may then drop out. So its contacts are noted, once all the
  // changes of that cycle are in.
  #noteShort() {
    const bit = Schematic.#reader(this.#words);
    const blewAtPowerOn = this.#lastChange === 0 && bit(this.places.fuse); // The log begins after that short.
    if (bit(this.places.short) || blewAtPowerOn) this.#short = [...this.#words];
    else if (!bit(this.places.fuse)) this.#short = null;
  }

  draw(values) {
    if (!this.notice.hidden && !(this.page.runner.paused && this.#isAtRest())) this.notice.hidden = true;
    this.#noteShort();
    const words = this.signals.map((signal) => values.get(signal.name));
    const picture = String([words, this.#short]);
    if (picture === this.#drawn) return;
    this.#drawn = picture;

    const bit = Schematic.#reader(words);
    const isBlown = bit(this.places.fuse);
    const directions = isBlown ? this.#directions(this.#short ?? words, Currents.SHORT) : this.#directions(words);
    this.sheet.show(bit, directions, isBlown && directions.branches.some(Boolean));
  }

  #directions(words, least) {
    const bit = Schematic.#reader(words);
    const conducts = (index) => {
      const { worked } = this.places.branches[index];
      return worked === undefined || bit(worked) === (this.currents.branches[index].kind === "make");
    };
    return this.currents.directions(conducts, least);
  }

  #stepToChange() {
    const { runner } = this.page;
    runner.setPaused(true);
    const before = this.#lastChange;
    const deadline = performance.now() + Schematic.SEARCH_MS;
    runner.step(Infinity, () => this.#lastChange > before || this.#isAtRest() || performance.now() > deadline);
    this.notice.hidden = this.#lastChange > before || !this.#isAtRest();
  }

  #isAtRest() {
    const { chip } = this.page;
    return !chip.is("moving") && chip.is("accepting") && chip.is("drained");
  }

  static #reader(words) {
    return (place) => Boolean((words[Math.floor(place / Schematic.WORD_BITS)] >>> place % Schematic.WORD_BITS) & 1);
  }
}

Page.plug("schematic", (page) => page.machine.schematic && new Schematic(page));
