// Turns keys, clicks and fingers into what the chip is given.
class Hands {
  static DOUBLE_CLICK_MS = 500;

  constructor(chip, machine) {
    this.chip = chip;
    this.machine = machine;
    this.fingers = new Map(); // By the key or the pointer that is down.
    this.touches = [];
    this.lastClick = {};
    this.inChord = false;

    for (const button of document.querySelectorAll("[data-types]")) this.wire(button);
    addEventListener("keydown", (event) => this.keyDown(event));
    addEventListener("keyup", (event) => this.lift(event.code));
    addEventListener("paste", (event) => this.type(event.clipboardData.getData("text").replace(/[\0-\t\x0e-\x1f]/g, "\0")));
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, (event) => this.lift(event.pointerId));
    addEventListener("blur", () => [...this.fingers.keys()].forEach((source) => this.lift(source)));
    // A click leaves no focus behind, so that the space bar stays the machine's.
    addEventListener("click", (event) => event.detail && !event.target.closest("select") && document.activeElement.blur());
  }

  wire(button) {
    const bytes = button.dataset.types.match(/../g).map((digits) => parseInt(digits, 16));
    const keys = new TextDecoder().decode(Uint8Array.from(bytes));
    const holds = Object.hasOwn(this.machine.heldButtons, keys);
    const act = (source, event) => {
      const again = this.lastClick.button === button && event.timeStamp - this.lastClick.at < Hands.DOUBLE_CLICK_MS;
      this.lastClick = { button, at: event.timeStamp };
      if (!again || this.chip.accepting) this.press(source, keys); // A double click does not queue a move.
    };
    button.onpointerdown = (event) => holds && event.button === 0 && act(event.pointerId, event);
    button.onclick = (event) => (!holds || !event.detail) && act(null, event);
    button.oncontextmenu = (event) => holds && event.preventDefault(); // A long touch would open it.
    button.onkeydown = (event) => {
      if (![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) this.press(event.code, keys);
    };
    button.onkeyup = (event) => event.preventDefault();
  }

  keyDown(event) {
    const arrow = ["ArrowUp", "ArrowDown", "ArrowRight", "ArrowLeft"].indexOf(event.key);
    const key = arrow >= 0 ? `\x1b[${"ABCD"[arrow]}` : event.key === "Enter" ? " " : event.key.toLowerCase();
    const forTheWidget = event.target.matches("select") || (key === " " && event.target.matches("button, input"));
    if (event.ctrlKey || event.metaKey || event.altKey || forTheWidget || (arrow < 0 && key.length > 1)) return;
    if (this.machine.keys.includes(key)) event.preventDefault();
    if (!event.repeat) this.press(event.code, key);
  }

  type(keys) {
    this.chip.type([...new TextEncoder().encode(keys)]);
  }

  press(source, keys) {
    this.lift(source);
    this.type(keys);
    if (this.machine.chords && "[]r".includes(keys)) this.inChord = keys === "[";
    if (source !== null && !this.inChord && Object.hasOwn(this.machine.heldButtons, keys)) {
      this.fingers.set(source, { target: this.machine.heldButtons[keys], holding: false });
    }
  }

  lift(source) {
    const finger = this.fingers.get(source);
    if (finger?.holding) this.touches.push([finger.target, false]);
    this.fingers.delete(source);
  }

  // Call it every frame. A finger takes over from its key's tap, once that has begun.
  update() {
    for (const finger of this.fingers.values()) {
      if (!finger.holding && this.chip.drained) {
        finger.holding = true;
        this.touches.push([finger.target, true]);
      }
    }
    while (this.touches.length && !this.chip.touching) this.chip.touch(...this.touches.shift());
  }
}
