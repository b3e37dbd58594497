// Shows the values on the front panel. An element is touched only when what it shows has changed.
Page.plug("face", ({ root, machine, runner }) => {
  const signals = new Map(machine.signals.map((signal) => [signal.name, signal]));
  const bindings = [];

  function bind(selector, read, show) {
    for (const element of root.querySelectorAll(selector))
      bindings.push({ element, data: { ...element.dataset }, read, show });
  }

  function lookUp(number, values) {
    const { sources, rows, outcomes } = machine.tables[number];
    return outcomes[rows[sources.map((name) => values.get(name)).join()]];
  }

  function showValue(element, value) {
    const signal = signals.get(element.dataset.shows);
    if (signal.looks) element.innerHTML = signal.looks[value] ?? "?";
    else element.textContent = value || signal.zero;
    if (value) element.closest(".rank")?.classList.add("used");
  }

  function showPosition(button, isOn) {
    if (button.matches(".push")) button.classList.toggle("down", isOn);
    else button.ariaPressed = isOn;
  }

  bind("[data-shows]:not([data-cell])", (data, values) => values.get(data.shows), showValue);
  bind("[data-cell]", (data, values) => values.get(data.shows)[data.cell], showValue);
  bind("[data-follows]", (data, values) => values.get(data.follows) === Number(data.value ?? 1), showPosition);
  bind(
    "[data-selects]",
    (data, values) => values.get(data.selects),
    (menu, position) => (menu.selectedIndex = position),
  );
  bind(
    "[data-says]",
    (data, values) => lookUp(data.says, values) ?? "",
    (element, html) => (element.innerHTML = html),
  );
  bind(
    "[data-when]",
    (data, values) => lookUp(data.when, values),
    (element, holds) => (element.inert = !holds),
  );

  return {
    draw(values) {
      for (const binding of bindings) {
        const value = binding.read(binding.data, values);
        if (value === binding.shown) continue;
        binding.shown = value;
        binding.show(binding.element, value);
        runner.wake();
      }
    },
  };
});
