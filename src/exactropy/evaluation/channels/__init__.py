"""The built-in functions of channels, codes and Markov chains. A module loads when first called."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from exactropy.evaluation.builtins import Builtin
from exactropy.evaluation.things import Thing
from exactropy.syntax.tree import Apply

if TYPE_CHECKING:
    from exactropy.evaluation.evaluator import Evaluator

_HOMES = {
    "matrices": """BSC BEC ZChannel symmetric_channel cascade parallel output joint posterior
        channel_information""",
    "capacity": "capacity optimal_input",
    "distortion": "rate_distortion test_channel",
    "gaussian": "gaussian_capacity water_filling gaussian_rate_distortion reverse_water_filling",
    "codes": "huffman shannon_code shannon_fano_elias lengths expected_length redundancy kraft",
    "decodability": "uniquely_decodable",
    "sequences": "arithmetic_interval arithmetic_code typical_size typical_probability",
    "markov": "stationary period entropy_rate entropy_rate_bounds",
}


def _deferred(module: str, name: str, evaluator: Evaluator, node: Apply) -> Thing:
    return getattr(import_module(f"{__name__}.{module}"), name.lower())(evaluator, node)


FUNCTIONS: dict[str, Builtin] = {
    name: partial(_deferred, module, name)
    for module, names in _HOMES.items()
    for name in names.split()
}
