// A click whenever a lamp, a relay or a state changes.
Page.plug("sound", ({ root, listen, lifetime }) => {
  const checkbox = root.querySelector(".sound");
  let audio = null;
  let hasChanged = false;

  // A browser may restore the tick without telling us, so the audio is made when it is first needed.
  function output() {
    audio ??= new AudioContext();
    if (audio.state === "suspended") audio.resume();
    return audio;
  }

  function click() {
    const context = output();
    const buffer = context.createBuffer(1, Math.round(context.sampleRate / 60), context.sampleRate);
    const samples = buffer.getChannelData(0);
    for (let at = 0; at < samples.length; at++) samples[at] = (Math.random() - 0.5) * (1 - at / samples.length) ** 6;
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start();
  }

  // Safari starts audio only within a gesture. Running audio costs processor time even in silence.
  listen(checkbox, "change", () => (checkbox.checked ? output() : audio?.suspend()));
  lifetime.addEventListener("abort", () => audio?.close());

  return {
    change(signal) {
      hasChanged ||= Boolean(signal.looks);
    },
    draw() {
      if (hasChanged && checkbox.checked) click();
      hasChanged = false;
    },
  };
});
