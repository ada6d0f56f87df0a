"""What every solver has: a state, a start and a step."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.objective import Objective, Value
from logreg_gui.core.problem import Problem

if TYPE_CHECKING:
    from logreg_gui.core.run.options import Options

Memory = tuple[Floats, ...]


@dataclass(slots=True)
class State:
    """All that the next step needs. No array in it is ever changed, so keeping a state is enough to rewind.

    `value` is None where the step did not need J on all the points. `age` counts the steps behind `memory`.
    """

    theta: Floats
    value: Value | None
    memory: Memory = ()
    age: int = 0


class Solver:
    title: ClassVar[str]
    about: ClassVar[str]  # one line on how it moves
    has_lr: ClassVar[bool] = False
    has_momentum: ClassVar[bool] = False
    takes_l1: ClassVar[bool] = False
    slots: ClassVar[int] = 0  # θ-shaped arrays in its memory that stay valid when the points or α change

    def __init__(self, problem: Problem, options: "Options") -> None:
        self.problem, self.options = problem, options

    @property
    def basis(self) -> Basis:
        """The coordinates of a state's θ."""
        return self.problem.basis

    @property
    def objective(self) -> Objective:
        return self.problem.objective

    def start(self, theta: Floats, memory: Memory = (), age: int = 0) -> State:
        return State(theta, self.objective.evaluate(theta), memory, age)

    def step(self, state: State, index: int) -> State:
        """The state after step number `index` of the segment, counted from 0. The caller silences numpy's warnings."""
        raise NotImplementedError

    def measures(self, index: int) -> bool:
        """Whether J on all the points is looked at after this many steps."""
        return True

    def batch(self, age: int) -> Ints | None:
        """The training points that the step at this age uses, or None for all of them."""
        return None
