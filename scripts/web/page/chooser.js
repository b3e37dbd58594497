// Which signals the oscilloscope shows. Until its list is opened, they are those of the panel that changed last.
class Chooser {
  static SUGGESTED = 8;

  #checkboxes = new Map();
  #chosen = null;

  constructor({ root, listen }, traces, onChoice) {
    const signals = (this.signals = [...traces.keys()]);
    const list = root.querySelector(".choices");
    // From then on the ticks must not move under the user's finger.
    listen(list.closest("details").querySelector("summary"), "click", () => (this.#chosen = this.shown(traces)));
    for (const [group, title] of Object.entries(WORDS.groups)) {
      list.append(Object.assign(document.createElement("h3"), { textContent: title }));
      for (const signal of signals.filter((each) => each.group === group)) list.append(this.#entry(signal));
    }
    for (const [signal, checkbox] of this.#checkboxes) {
      listen(checkbox, "change", () => {
        this.#chosen = signals.filter((each) => this.#checkboxes.get(each).checked);
        onChoice(signal, checkbox.checked);
      });
    }
    const search = root.querySelector(".search");
    listen(search, "input", () => {
      const wanted = search.value.trim().toLowerCase();
      for (const entry of list.querySelectorAll("label"))
        entry.hidden = !entry.textContent.toLowerCase().includes(wanted);
    });
  }

  shown(traces) {
    if (this.#chosen) return this.#chosen;
    const onPanel = this.signals.filter((signal) => signal.group !== "inner");
    const lastChange = (signal) => traces.get(signal).lastChange;
    const changed = onPanel.filter(lastChange).sort((one, other) => lastChange(other) - lastChange(one));
    const recent = new Set((changed.length ? changed : onPanel).slice(0, Chooser.SUGGESTED));
    for (const signal of onPanel) this.#checkboxes.get(signal).checked = recent.has(signal);
    return onPanel.filter((signal) => recent.has(signal));
  }

  #entry(signal) {
    const entry = document.createElement("label");
    const checkbox = Object.assign(document.createElement("input"), { type: "checkbox", autocomplete: "off" });
    checkbox.value = signal.name;
    this.#checkboxes.set(signal, checkbox);
    const addsNothing = (signal.label ?? "").toLowerCase() === signal.name.replaceAll("_", " ").toLowerCase();
    const meaning = Object.assign(document.createElement("small"), {
      textContent: addsNothing ? "" : (signal.label ?? ""),
    });
    entry.append(checkbox, shortName(signal), meaning);
    return entry;
  }
}
