// Turns keys, clicks and fingers into what the chip is given.
const ARROW_KEYS = { ArrowUp: "\x1b[A", ArrowDown: "\x1b[B", ArrowRight: "\x1b[C", ArrowLeft: "\x1b[D" };

function typedBy(element) {
  const bytes = element.dataset.types.match(/../g).map((digits) => parseInt(digits, 16));
  return new TextDecoder().decode(Uint8Array.from(bytes));
}

class Controls {
  static DOUBLE_CLICK_MS = 500;

  #fingers = new Map(); // On held buttons, by the key or the pointer that is down.
  #touches = []; // That wait for the chip.
  #lastClick = {};
  #buttons = new Set();

  constructor(page) {
    this.page = page;
    const { root, listen } = page;
    for (const button of root.querySelectorAll(":is(button, [role=button])[data-types]")) this.#wire(button);
    for (const menu of root.querySelectorAll(".menu")) {
      listen(menu, "change", () => this.#press(null, typedBy(menu.selectedOptions[0])));
    }
    this.latch = root.querySelector(".latch");
    if (this.latch) listen(this.latch, "click", () => this.#press(null, page.chip.is("gathering") ? "]" : "["));

    listen(window, "keydown", (event) => this.#keyDown(event));
    listen(window, "keyup", (event) => this.#keyUp(event));
    listen(window, "paste", (event) => this.#paste(event));
    for (const type of ["pointerup", "pointercancel"]) listen(window, type, (event) => this.#lift(event.pointerId));
    listen(window, "blur", () => [...this.#fingers.keys()].forEach((source) => this.#lift(source)));
    // A click leaves no focus behind, so that the keys stay the machine's.
    listen(window, "click", (event) => {
      if (event.detail && !this.#takesText(document.activeElement)) document.activeElement.blur();
    });
    listen(root, "change", (event) => event.target.matches("select:hover") && event.target.blur());
  }

  // A finger takes over from its key's tap, once that has begun.
  draw() {
    const { chip, root } = this.page;
    for (const finger of this.#fingers.values()) {
      if (!finger.isDown && chip.is("drained")) {
        finger.isDown = true;
        this.#touches.push(finger.close);
      }
    }
    while (this.#touches.length && !chip.is("touching")) chip.touch(this.#touches.shift());

    if (this.latch && this.latch.ariaPressed !== String(chip.is("gathering"))) {
      this.latch.ariaPressed = chip.is("gathering");
      root.querySelector(".chord").hidden = !chip.is("gathering");
      if (!chip.is("gathering")) for (const button of this.#buttons) button.classList.remove("noted");
    }
  }

  #wire(button) {
    const { listen, machine, chip } = this.page;
    const isHeld = Object.hasOwn(machine.heldButtons, typedBy(button));
    this.#buttons.add(button);

    const click = (source, event) => {
      const last = this.#lastClick;
      const isDouble = last.button === button && event.timeStamp - last.time < Controls.DOUBLE_CLICK_MS;
      this.#lastClick = { button, time: event.timeStamp };
      const actsAtOnce = chip.is("drained") && chip.is("accepting");
      if (!isDouble || actsAtOnce) this.#press(source, typedBy(button)); // A double click does not queue a move.
    };
    // An arrow acts as soon as it is touched, since a chase does not wait for the finger to lift.
    const actsOnTouch = isHeld || button.parentElement.matches(".cross");
    listen(button, "pointerdown", (event) => actsOnTouch && event.button === 0 && click(event.pointerId, event));
    listen(button, "click", (event) => (!actsOnTouch || !event.detail) && click(null, event));
    listen(button, "contextmenu", (event) => isHeld && event.preventDefault()); // A long touch would open it.
  }

  #takesText(element) {
    return element.matches("select, input[type=search]");
  }

  #keyDown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || this.#takesText(event.target)) return;
    const { machine } = this.page;
    const focused = event.target.closest("button, [role=button], input, summary, a");
    const isSpace = event.key === " ";
    // Space is the machine's own button, wherever on the cabinet the focus is.
    const isMachinesSpace = isSpace && machine.keys.includes(" ") && !focused?.closest(".instruments");

    if (focused && (isSpace || event.key === "Enter") && !isMachinesSpace) {
      if (!this.#buttons.has(focused)) return;
      event.preventDefault();
      if (!event.repeat) this.#press(event.code, typedBy(focused));
      if (focused.matches(".restart")) focused.blur(); // Or the next Enter would end the new game too.
      return;
    }
    const key = this.#keyOf(event);
    if (!key) return;
    if (isSpace || machine.keys.includes(key)) event.preventDefault();
    if (machine.keys.includes(key)) focused?.blur();
    if (!event.repeat) this.#press(event.code, key);
  }

  #keyOf(event) {
    if (event.key === "Enter") return " ";
    if (event.key.length > 1) return ARROW_KEYS[event.key];
    return this.#unaliased(event.key).toLowerCase();
  }

  #unaliased(text) {
    return Array.from(text, (character) => this.page.machine.aliases[character] ?? character).join("");
  }

  #keyUp(event) {
    if (this.#buttons.has(event.target)) event.preventDefault(); // Firefox would click it.
    this.#lift(event.code);
  }

  #paste(event) {
    if (event.target instanceof Element && this.#takesText(event.target)) return;
    const text = event.clipboardData.getData("text").replace(/[\0-\t\x0e-\x1f]/g, "\0");
    this.#press(null, this.#unaliased(text));
  }

  // `source` is the key or pointer that will be lifted, if there is one.
  #press(source, keys) {
    const { chip, machine, runner } = this.page;
    this.#lift(source);
    runner.act(() => chip.type(keys));
    if (!Object.hasOwn(machine.heldButtons, keys)) return;
    if (chip.is("gathering")) {
      for (const button of this.#buttons) if (typedBy(button) === keys) button.classList.add("noted");
    } else if (source !== null) {
      this.#fingers.set(source, { ...machine.heldButtons[keys], isDown: false });
    }
  }

  #lift(source) {
    const finger = this.#fingers.get(source);
    this.#fingers.delete(source);
    if (finger?.isDown) this.page.runner.act(() => this.#touches.push(finger.open));
  }
}

Page.plug("controls", (page) => new Controls(page));
