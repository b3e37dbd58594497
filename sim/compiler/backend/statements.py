"""Writes a task's blocks as statements, and decides which stores must wait until the end of the phase.

All registers of a phase change at once. So in `a <= b; b <= a` the store to `a` is put on a list, and made
afterwards. The store to `b` is made at once, since nothing that comes after it reads `b`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..netlist import Write
from ..nodes import Node
from ..passes.tasks import Sink, Task
from .branches import Block, Branch, branches_of
from .cases import Cases, Fork, cases_of
from .expressions import Expressions
from .layout import Layout
from .wat import when


@dataclass
class Statement:
    """Plain `text`, or the value for a `sink`, or the condition for two lists of statements."""

    text: str
    reads: set[Node]
    sink: Sink | None = None
    operands: tuple[str, ...] = ()  # A write's address and mask.
    arms: list[list["Statement"]] = field(default_factory=list)


Store = Callable[[Statement, set[Node]], str]  # Writes a sink's statement, given what may be read after it.


class Body:
    """A task's statements. `reads` has all the registers, memories and caches that they load."""

    def __init__(self, task: Task, cached: set[Node], layout: Layout) -> None:
        self.task = task
        self.reads: set[Node] = set()
        self.locals: set[str] = set()
        self._cached, self._layout = cached, layout
        self._statements = self._write_cases(cases_of(task.sinks, cached))

    def text(self, store: Store, read_later: set[Node]) -> str:
        return _render(self._statements, store, set(read_later))

    def _write_cases(self, cases: Cases) -> list[Statement]:
        """No two cases share a value, since that would be worked out before them whether it is needed or not."""
        statements = []
        for case in cases:
            if isinstance(case, Fork):
                *before, test = self._write_top(Block(branches=[Branch(case.condition, Block(), Block())]))
                test.arms = [self._write_cases(case.if_set), self._write_cases(case.if_clear)]
                statements += [*before, test]
            else:
                statements += self._write_top(branches_of(case, self._cached))
        return statements

    def _write_top(self, top: Block) -> list[Statement]:
        self._expressions = Expressions(top, self._cached, self._layout)
        statements = self._write(top)
        self.locals |= self._expressions.locals
        return statements

    def _write(self, block: Block) -> list[Statement]:
        expressions = self._expressions
        shared, mark = expressions.enter(block)
        statements = [self._statement(shared)]
        for branch in block.branches:
            statements.append(statement := self._statement(expressions.value(branch.condition, block)))
            statement.arms = [self._write(branch.if_set), self._write(branch.if_clear)]
        for sink, value in block.assignments:
            operands: tuple[str, ...] = ()
            if isinstance(sink, Write):
                value = sink.data
                operands = (
                    expressions.word_address(sink.memory, sink.address, block),
                    expressions.value(sink.mask, block),
                )
            statements.append(self._statement(expressions.value(value, block), sink, operands))
        expressions.leave(mark)
        return statements

    def _statement(self, text: str, sink: Sink | None = None, operands: tuple[str, ...] = ()) -> Statement:
        reads, self._expressions.reads = self._expressions.reads, set()
        self.reads |= reads
        return Statement(text, reads, sink, operands)


def _render(statements: list[Statement], store: Store, read_later: set[Node]) -> str:
    """From the last statement to the first, adding what each reads to `read_later`."""
    texts = []
    for statement in reversed(statements):
        if statement.arms:
            after_each = [set(read_later), read_later]
            arms = [_render(arm, store, after) for arm, after in zip(statement.arms, after_each, strict=True)]
            read_later |= after_each[0]
            texts.append(when(statement.text, *arms))
        else:
            texts.append(statement.text if statement.sink is None else store(statement, read_later))
        read_later |= statement.reads
    return "".join(reversed(texts))
