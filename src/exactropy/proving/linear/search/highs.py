"""HiGHS on sparse columns that are given as forms."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from exactropy.proving.linear.forms import Form

_SECONDS = 20.0


class Solution:
    def __init__(self, solver: Any, rows: Sequence[int]) -> None:
        self._solver, self._rows = solver, rows
        self.feasible: bool = solver.getModelStatus().name == "kOptimal"
        self.values: list[float] = solver.getSolution().col_value if self.feasible else []

    def ray(self) -> dict[int, float]:
        """Multipliers of the rows that show the program infeasible, if HiGHS has them."""
        _, exists, ray = self._solver.getDualRay()
        return dict(zip(self._rows, map(float, ray), strict=True)) if exists else {}


def minimise(
    columns: Sequence[Form],
    costs: Sequence[float],
    target: Form,
    floors: Mapping[int, float] | None = None,
) -> Solution:
    """The cheapest weights that make the columns sum to `target`, each at least 0 or its floor."""
    import highspy

    rows = {key: i for i, key in enumerate(set(target).union(*columns))}
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(columns), len(rows)
    program.col_cost_ = costs
    program.col_lower_ = [floors.get(j, 0.0) if floors else 0.0 for j in range(len(columns))]
    program.col_upper_ = [highspy.kHighsInf] * len(columns)
    program.row_lower_ = program.row_upper_ = [float(target.get(key, 0)) for key in rows]
    matrix = program.a_matrix_
    matrix.start_ = list(accumulate(map(len, columns), initial=0))
    matrix.index_ = [rows[key] for column in columns for key in column]
    matrix.value_ = [float(entry) for column in columns for entry in column.values()]
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("time_limit", _SECONDS)
    solver.passModel(program)
    solver.run()
    return Solution(solver, list(rows))
