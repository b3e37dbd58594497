// Pans and zooms the sheet. The browser does the scrolling, so at the sheet's edge it goes on with the page.
class Viewport {
  static LARGEST = 3; // Screen pixels to one of the sheet's.
  static STEP = 1.5;
  static WHEEL_STEP = 1.2;

  #pinch = null; // The fingers' distance and their middle.
  #drag = null; // Where the mouse is.

  constructor({ root, listen }) {
    const part = (selector) => root.querySelector(`.drawing ${selector}`);
    this.frame = part(".viewport");
    this.sheet = part(".schematic");
    const { frame, sheet } = this;
    const { width, height } = sheet.viewBox.baseVal;
    frame.style.cssText = `--sheet-width:${width};--sheet-height:${height}`;

    listen(part(".larger"), "click", () => this.#zoom(Viewport.STEP));
    listen(part(".smaller"), "click", () => this.#zoom(1 / Viewport.STEP));
    listen(part(".whole-sheet"), "click", () => (sheet.style.width = ""));
    listen(frame, "wheel", (event) => this.#wheel(event), { passive: false });
    for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"])
      listen(frame, type, (event) => this.#touch(event), { passive: false });
    listen(sheet, "pointerdown", (event) => {
      const grabs = event.pointerType === "mouse" && event.button === 0 && !event.target.matches(".handle");
      this.#drag = grabs ? event : null;
    });
    listen(window, "pointermove", (event) => this.#move(event));
  }

  // What is at `from` on the screen comes to `to`. The style sheet keeps it from getting smaller than the frame.
  #zoom(factor, from = this.#middle(), to = from) {
    const before = this.sheet.getBoundingClientRect();
    const widest = Viewport.LARGEST * this.sheet.viewBox.baseVal.width;
    this.sheet.style.width = `${Math.min(before.width * factor, widest)}px`;
    const after = this.sheet.getBoundingClientRect();
    const growth = after.width / before.width;
    this.frame.scrollBy(
      after.left + (from.x - before.left) * growth - to.x,
      after.top + (from.y - before.top) * growth - to.y,
    );
  }

  #middle() {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  }

  #wheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const notches = Math.max(-1, Math.min(-event.deltaY / 20, 1)); // A touchpad's pinch comes in small parts.
    this.#zoom(Viewport.WHEEL_STEP ** notches, event);
  }

  #touch(event) {
    const last = this.#pinch;
    this.#pinch = null;
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [one, other] = event.touches;
    this.#pinch = {
      distance: Math.max(1, Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY)),
      x: (one.clientX + other.clientX) / 2,
      y: (one.clientY + other.clientY) / 2,
    };
    if (last) this.#zoom(this.#pinch.distance / last.distance, last, this.#pinch);
  }

  #move(event) {
    if (!event.buttons) this.#drag = null;
    if (!this.#drag) return;
    this.frame.scrollBy(this.#drag.x - event.x, this.#drag.y - event.y);
    this.#drag = event;
  }
}

Page.plug("viewport", (page) => page.machine.schematic && new Viewport(page));
