"""The search for counterexamples. It screens in floats; `witness.py` alone accepts one."""
