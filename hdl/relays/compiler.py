"""A whole circuit as logic: each of its networks by the cheapest method that is right for it."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import BadInput
from ..writing import warn
from .circuit import Circuit
from .logic import NEVER, Logic, Term, TooLarge
from .network import Network, split_at_the_rails
from .shares import MOST_STATES, Share, States, plain_share

MOST_GATES, GATES_PER_BRANCH = 4000, 8  # For the contacts of the whole circuit.
MOST_GATES_TO_SOLVE = 20_000  # More for each network, at each later step.
MOST_NAMED = 12


class CompiledCircuit:
    """Terms of `logic` for all that depends on the contacts alone.

    - `shares`: by load, what it gets.
    - `short`: contacts and diodes join the rails.
    - `unsolved`: a network that was too large to solve has a node between the rails. Only a file of
      format 1 can have one, because those always open.
    """

    def __init__(self, circuit: Circuit, file: str) -> None:
        self._circuit, self._file = circuit, file
        self._most_gates = MOST_GATES + GATES_PER_BRANCH * len(circuit.branches)
        self.logic = Logic(self._most_gates)
        self.shares: dict[str, Share] = {}
        self.unsolved: Term = NEVER
        try:
            self.networks = [Network(self.logic, branches) for branches in split_at_the_rails(circuit)]
            self.short = self.logic.any(*(network.short for network in self.networks))
        except TooLarge:
            problem = f"its contacts form too dense a mesh (over {self._most_gates} gates)"
            raise BadInput(f"{file}: {problem}; split it with relays or diodes") from None

        # All are counted before any is solved, so that a refusal is quick.
        counted = [(network, self._count_states(network)) for network in self.networks]
        for network, states in counted:
            self._solve(network, states)

    def _count_states(self, network: Network) -> States | None:
        self._allow_more_gates()
        try:
            network.find_nodes_between()
        except TooLarge:
            raise BadInput(self._too_many_states(network)) from None
        self.shares |= {load.name: plain_share(network, load) for load in network.loads}
        if any(term != NEVER for term in network.between.values()):
            with self._within_limits(network):
                return States(network, self._circuit)
        return None

    def _solve(self, network: Network, states: States | None) -> None:
        if states and states.regions:
            with self._within_limits(network):
                self.shares |= states.solve()
        elif states:
            network.between.clear()  # No state makes any of those terms true, so they need not be built.

    @contextmanager
    def _within_limits(self, network: Network) -> Iterator[None]:
        self._allow_more_gates()
        try:
            yield
        except TooLarge:
            if self._circuit.format > 1:
                raise BadInput(self._too_many_states(network)) from None
            warn(f"{self._too_many_states(network)}. Until then, the fuse blows if they come to be in series")
            self._allow_more_gates()
            self.unsolved = self.logic.any(self.unsolved, *network.between.values())

    def _allow_more_gates(self) -> None:
        self.logic.most_nodes = len(self.logic.nodes) + self._most_gates + MOST_GATES_TO_SOLVE

    def _too_many_states(self, network: Network) -> str:
        names = [load.name for load in network.loads]
        listed = ", ".join(names[:MOST_NAMED]) or "resistors"
        if len(names) > MOST_NAMED:
            listed += f" and {len(names) - MOST_NAMED} more"
        line = min(branch.line for branch in network.loads or network.branches)
        problem = f"the network of {listed} has too many states to solve (at most {MOST_STATES}, or fewer if large)"
        return f"{self._file}:{line}: {problem}; split it with diodes, or feed its loads apart"
