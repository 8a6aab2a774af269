"""Exact information theory: closed forms, certified digits and checked proofs.

`__init__.pyi` lists the public names. Each loads on first use, so that a simple job does not
wait for SymPy or NumPy.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
