// A swipe over a board that takes them types an arrow. One stroke may turn several times.
Page.plug("swipes", ({ root, chip, runner, listen }) => {
  const SHORTEST_PX = 18;
  for (const board of root.querySelectorAll("[data-swipes]")) {
    let stroke = null;
    listen(board, "pointerdown", (event) => {
      stroke = { x: event.clientX, y: event.clientY, arrow: null };
    });
    for (const type of ["pointerup", "pointercancel"]) listen(window, type, () => (stroke = null));
    listen(board, "pointermove", (event) => {
      if (!stroke) return;
      const right = event.clientX - stroke.x;
      const down = event.clientY - stroke.y;
      if (Math.hypot(right, down) < SHORTEST_PX) return;
      const sideways = right > 0 ? "ArrowRight" : "ArrowLeft";
      const upOrDown = down > 0 ? "ArrowDown" : "ArrowUp";
      const arrow = Math.abs(right) > Math.abs(down) ? sideways : upOrDown;
      if (arrow !== stroke.arrow) runner.act(() => chip.type(ARROW_KEYS[arrow]));
      stroke = { x: event.clientX, y: event.clientY, arrow };
    });
  }
});
