// A Value Change Dump of `traces`, a map from signals, between two cycles.
function toVcd(traces, start, end, cyclesPerMs) {
  const nanoseconds = (cycle) => Math.round((cycle * 1e6) / cyclesPerMs);
  const identifier = (name) => name.replace(/[^\p{L}\p{N}_]/gu, "_");
  const top = { variables: [], scopes: new Map() };
  const changes = [];

  [...traces].forEach(([signal, trace], number) => {
    const code = `s${number.toString(36)}`;
    const path = signal.group === "inner" ? signal.name.split(".") : [signal.name];
    let scope = top;
    for (const name of path.slice(0, -1)) {
      if (!scope.scopes.has(name)) scope.scopes.set(name, { variables: [], scopes: new Map() });
      scope = scope.scopes.get(name);
    }
    scope.variables.push(`$var wire ${signal.width} ${code} ${identifier(path.at(-1))} $end`);

    const line = (value) => {
      const bits = value === undefined ? "x" : BigInt.asUintN(signal.width, BigInt(value)).toString(2);
      return signal.width === 1 ? `${bits}${code}` : `b${bits} ${code}`;
    };
    changes.push([start, line(trace.valueAt(start))]);
    for (let index = trace.indexAt(start) + 1; trace.times[index] <= end; index++) {
      changes.push([trace.times[index], line(trace.values[index])]);
    }
  });

  function declare(name, scope) {
    const inside = [...scope.scopes].flatMap(([itsName, itself]) => declare(itsName, itself));
    return [`$scope module ${identifier(name)} $end`, ...scope.variables, ...inside, "$upscope $end"];
  }

  const lines = ["$timescale 1 ns $end", ...declare("igroteka", top), "$enddefinitions $end"];
  let now = null;
  for (const [time, line] of changes.sort(([one], [other]) => one - other)) {
    if (time !== now) lines.push(`#${nanoseconds(time)}`);
    lines.push(line);
    now = time;
  }
  if (end > now) lines.push(`#${nanoseconds(end)}`);
  return lines.join("\n") + "\n";
}
