"""Arguments in, a rendered result and an exit status out. No mathematics."""
