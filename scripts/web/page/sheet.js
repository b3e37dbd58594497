// The sheet's SVG, and what can change on it. An element is touched only when what it shows has changed.
class Sheet {
  static SHORTEST_ARROWED = 22; // A shorter wire has no room for an arrow.

  #directions = []; // Of the wires, as they are drawn.
  #arrows = [];

  // `places` has, for each branch, the numbers of the bits that it follows.
  constructor(svg, places) {
    this.svg = svg;
    this.wires = [...svg.querySelectorAll(".wire")];
    this.elements = Array.from(svg.querySelectorAll(".element"), (group) => ({
      group,
      wiper: group.querySelector(".wiper"),
      throws: Array.from(group.querySelectorAll(".branch"), (branch) => {
        const index = Number(branch.dataset.branch);
        return { branch, index, ...places[index] };
      }),
    }));
    this.handles = Array.from(svg.querySelectorAll(".handle"), (handle) => {
      const { works, types, leaves } = handle.dataset;
      return { handle, worked: places[works].worked, types, leaves };
    });
  }

  show(bit, directions, isShort) {
    this.svg.closest(".drawing").classList.toggle("shorted", isShort);
    directions.wires.forEach((direction, index) => this.#showWire(index, direction));
    for (const element of this.elements) this.#showElement(element, bit, directions.branches);
    for (const { handle, worked, types, leaves } of this.handles) {
      this.#set(handle, "aria-pressed", String(bit(worked)));
      if (leaves) this.#set(handle, "data-types", bit(worked) ? leaves : types);
    }
  }

  // Marks the coil, the contacts and the list of contacts of this owner, and of no other.
  point(owner) {
    for (const group of this.svg.querySelectorAll("[data-owner]"))
      group.classList.toggle("pointed", group.dataset.owner === owner);
  }

  #showElement(element, bit, directions) {
    const { group, wiper, throws } = element;
    const { worked, fed, dim } = throws[0];
    for (const { branch, index } of throws) branch.classList.toggle("live", directions[index] !== 0);
    const isLive = throws.some(({ index }) => directions[index]);
    group.classList.toggle("live", isLive);
    if (wiper) {
      const stud = throws.find((each) => bit(each.worked));
      this.#set(wiper, "transform", stud?.branch.dataset.wiper ?? wiper.dataset.parked);
      this.#showCollector(element, isLive);
    } else if (worked !== undefined) {
      group.classList.toggle("worked", bit(worked));
    } else if (fed !== undefined) {
      group.classList.toggle("fed", bit(fed));
      group.classList.toggle("faint", !bit(fed) && dim !== undefined && bit(dim));
    }
  }

  // A bank's bar carries current only from its lead as far as the wiper.
  #showCollector(element, isLive) {
    element.collector ??= this.#addPath(element.group, "collector");
    const { x, y } = element.group.querySelector(".lead").points.getItem(1);
    const drop = element.wiper.transform.baseVal.getItem(0).matrix.f;
    this.#set(element.collector, "d", isLive ? `M${x} ${y}v${drop}` : "");
  }

  #showWire(index, direction) {
    if (direction === (this.#directions[index] ?? 0)) return;
    this.#directions[index] = direction;
    const wire = this.wires[index];
    wire.classList.toggle("live", direction !== 0);

    const [x1, y1, x2, y2] = [wire.x1, wire.y1, wire.x2, wire.y2].map((length) => length.baseVal.value);
    if (Math.hypot(x2 - x1, y2 - y1) < Sheet.SHORTEST_ARROWED) return;
    const arrow = (this.#arrows[index] ??= this.#addPath(wire.parentElement, "arrow"));
    const [dx, dy] = [x2 - x1, y2 - y1].map((length) => 5 * direction * Math.sign(length));
    const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2];
    const chevron = `M${x - dx - dy} ${y - dy - dx}L${x + dx / 2} ${y + dy / 2}L${x - dx + dy} ${y - dy + dx}`;
    arrow.setAttribute("d", direction ? chevron : "");
  }

  #addPath(parent, name) {
    const path = document.createElementNS(this.svg.namespaceURI, "path");
    path.classList.add(name);
    return parent.appendChild(path);
  }

  #set(element, attribute, value) {
    if (element.getAttribute(attribute) !== value) element.setAttribute(attribute, value);
  }
}
