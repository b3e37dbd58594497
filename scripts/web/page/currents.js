// Which branches and wires of a sheet carry current, and which way, given the contacts that are closed.
//
// It is nodal analysis in whole numbers. What the circuit's model takes as ideal gets a conductance so far above the
// next that it shunts it entirely: a contact above a diode, a diode above a resistor with no ohms, and that above
// any load. Wires have no resistance, so each carries the sum of what enters its node beyond it.
class Currents {
  static PLUS = 0;
  static MINUS = 1;
  static SUPPLY = 1n << 768n;
  static SIEMENS = 1n << 160n;
  static NEGLIGIBLE = Currents.SIEMENS << 96n;
  static DIODE = Currents.NEGLIGIBLE << 192n;
  static CONTACT = Currents.DIODE << 192n;
  static TRICKLE = (Currents.SUPPLY * Currents.SIEMENS) >> 56n; // Less than this is what a shunt leaves over.
  static SHORT = (Currents.SUPPLY * Currents.DIODE) >> 56n; // More than this passes nothing but contacts and diodes.

  // `wiring` comes from wiring.py. Its `networks` meet only at the rails, and its `wires` are in order from the leaves.
  constructor({ branches, networks, wires }) {
    this.branches = branches.map((branch) => ({ ...branch, conductance: Currents.#conductance(branch), current: 0n }));
    this.networks = networks.map((members) => ({ members, solvedFor: null }));
    this.wires = wires;
  }

  // For each branch and each wire: 1 if more than `least` flows from its start to its end, -1 if back, or else 0.
  directions(conducts, least = Currents.TRICKLE) {
    for (const network of this.networks) {
      const members = network.members.filter(conducts);
      if (network.solvedFor === String(members)) continue;
      network.solvedFor = String(members);
      for (const index of network.members) this.branches[index].current = 0n;
      Currents.#solve(members.map((index) => this.branches[index]));
    }

    const direction = (current) => (current > least ? 1 : current < -least ? -1 : 0);
    const inflows = [];
    const add = (joint, current) => (inflows[joint] = (inflows[joint] ?? 0n) + current);
    for (const { joints, current } of this.branches.filter((branch) => direction(branch.current))) {
      add(joints[0], -current);
      add(joints[1], current);
    }
    const wires = new Int8Array(this.wires.length);
    for (const [index, far, near, sign] of this.wires) {
      if (!inflows[far]) continue;
      wires[index] = sign * direction(inflows[far]);
      add(near, inflows[far]);
    }
    return { branches: Int8Array.from(this.branches, (branch) => direction(branch.current)), wires };
  }

  static #conductance({ kind, ohms }) {
    if (ohms) return (Currents.SIEMENS * BigInt(ohms[1])) / BigInt(ohms[0]);
    if (kind === "resistor") return Currents.NEGLIGIBLE;
    return kind === "diode" ? Currents.DIODE : Currents.CONTACT;
  }

  // Sets each branch's current. It turns the first diode that is wrong on or off until none is (Murty's method).
  static #solve(branches) {
    const diodes = branches.filter((branch) => branch.kind === "diode");
    const blocking = new Set(diodes);
    for (;;) {
      const conducting = branches.filter((branch) => !blocking.has(branch));
      const voltages = Currents.#voltages(conducting);
      const current = ({ nodes: [from, to], conductance }) =>
        conductance * ((voltages.get(from) ?? 0n) - (voltages.get(to) ?? 0n));
      const isWrong = (diode) => (blocking.has(diode) ? current(diode) : -current(diode)) > Currents.TRICKLE;
      const wrong = diodes.find(isWrong);
      if (!wrong) {
        for (const branch of conducting) branch.current = current(branch);
        return;
      }
      if (!blocking.delete(wrong)) blocking.add(wrong);
    }
  }

  // By the star-mesh transform, smallest stars first. What floats is at 0.
  static #voltages(branches) {
    const stars = new Map(); // For each node but the rails, the conductance to each neighbour.
    const join = (node, other, conductance) => {
      if (node === other || node === Currents.PLUS || node === Currents.MINUS || !conductance) return;
      if (!stars.has(node)) stars.set(node, new Map());
      const star = stars.get(node);
      star.set(other, (star.get(other) ?? 0n) + conductance);
    };
    for (const { nodes, conductance } of branches) {
      join(nodes[0], nodes[1], conductance);
      join(nodes[1], nodes[0], conductance);
    }

    const eliminated = [];
    for (let largest = 1; stars.size; largest++) {
      for (const [node, star] of stars) {
        if (star.size > largest) continue;
        stars.delete(node);
        const total = [...star.values()].reduce((sum, conductance) => sum + conductance, 0n);
        eliminated.push({ node, star, total });
        for (const [one, first] of star) {
          stars.get(one)?.delete(node);
          for (const [other, second] of star) {
            if (other <= one) continue;
            const mesh = (first * second) / total;
            join(one, other, mesh);
            join(other, one, mesh);
          }
        }
      }
    }

    const voltages = new Map([[Currents.PLUS, Currents.SUPPLY]]);
    for (const { node, star, total } of eliminated.reverse()) {
      let weighted = 0n;
      for (const [neighbour, conductance] of star) weighted += conductance * (voltages.get(neighbour) ?? 0n);
      if (total) voltages.set(node, weighted / total);
    }
    return voltages;
  }
}
