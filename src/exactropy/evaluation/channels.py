"""The built-in functions of channels, codes and Markov chains."""

from exactropy.evaluation.builtins import Builtin

FUNCTIONS: dict[str, Builtin] = {}
