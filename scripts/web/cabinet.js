// Joins the chip to the page. There is no game logic here: keys go in as bytes, and values come out.
const $ = (id) => document.getElementById(id);
const machine = JSON.parse($("machine").textContent);
const scalars = machine.signals.filter((it) => !it.rows);
const slots = [...document.querySelectorAll("[data-shows]")];
const scope = new Scope($("scope"), scalars);
let audio, clicked = false;

const chip = await Chip.load(machine, (cycle, word) => {
  for (const signal of scalars) {
    const changed = signal.offset >> 5 === word && scope.note(signal, cycle / machine.cyclesPerMs, chip.value(signal));
    clicked ||= changed && Boolean(signal.looks);
  }
});

const hands = new Hands(chip, machine);
if (machine.stirMs) { // Its chance comes from the time that passes, so let a random time pass and deal again.
  chip.run(Math.ceil(Math.random() * machine.stirMs) * machine.cyclesPerMs, [0]);
  hands.type("r");
}

function click() {
  const buffer = audio.createBuffer(1, audio.sampleRate / 60, audio.sampleRate);
  buffer.getChannelData(0).forEach((_, at, all) => (all[at] = (Math.random() - 0.5) * (1 - at / all.length) ** 6));
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  source.start();
}

function show(signal) {
  const values = signal.rows ? chip.read(signal) : [chip.value(signal)];
  for (const slot of values ? signal.slots : []) {
    const value = values[slot.dataset.cell];
    if (slot.value === `${value}`) continue;
    slot.value = `${value}`;
    if (signal.looks) slot.innerHTML = signal.looks[value] ?? "";
    else slot.textContent = value || signal.zero;
    if (slot.matches("button:not(.cell)")) slot.ariaPressed = Boolean(value);
  }
}

let start;
function frame(wall) {
  // Time that the page spent hidden, or could not keep up with, is skipped.
  const ms = chip.cycle / machine.cyclesPerMs;
  start = Math.max(start ?? wall - ms, wall - ms - 500);
  const cycles = Math.round((wall - start - ms) * machine.cyclesPerMs);
  hands.update();
  chip.run(Math.max(cycles, 1000), [0]);
  machine.signals.forEach(show);
  scope.draw(chip.cycle / machine.cyclesPerMs, Number($("span").value));
  $("clock").textContent = `${(chip.cycle / machine.cyclesPerMs / 1000).toFixed(1)} s`;
  if (clicked && $("click").checked) click();
  clicked = false;
  requestAnimationFrame(frame);
}

for (const signal of machine.signals) signal.slots = slots.filter((it) => it.dataset.shows === signal.name);
$("pause").onclick = () => {
  scope.freeze(scope.frozen ? null : chip.cycle / machine.cyclesPerMs);
  $("pause").ariaPressed = Boolean(scope.frozen);
  $("pause").textContent = scope.frozen ? "Resume waveforms" : "Pause waveforms";
};
$("click").onchange = () => (audio ??= new AudioContext());
$("span").onchange = () => $("span").matches(":hover") && $("span").blur();
requestAnimationFrame(frame);
