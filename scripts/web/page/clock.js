// The machine's time: its speed, stopping it, and single steps.
Page.plug("clock", ({ root, machine, chip, runner, listen }) => {
  const [speed, pause, step, time] = [".speed", ".pause", ".step", ".time"].map((name) =>
    root.querySelector(`.clock ${name}`),
  );
  listen(speed, "change", () => runner.setSpeed(Number(speed.value)));
  listen(pause, "click", () => runner.setPaused(!runner.paused));
  listen(step, "click", () => runner.step());

  return {
    draw() {
      const isSlow = runner.paused || runner.speed < 1;
      const text = instant(Math.floor(chip.cycle / machine.cyclesPerMs), isSlow ? 1 : 1000);
      if (time.textContent !== text) time.textContent = text;
      if (speed.value !== String(runner.speed)) speed.value = runner.speed; // Another part may have set it.
      if (pause.ariaPressed !== String(runner.paused)) pause.ariaPressed = runner.paused;
    },
  };
});
