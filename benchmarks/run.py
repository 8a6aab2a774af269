"""Run every benchmark, or those named: `python benchmarks/run.py measures proving`.

Each topic gets a process of its own, so that one peer's imports and caches do not slow another.
"""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
TOPICS = sorted(path.stem for path in HERE.glob("*.py") if "def races()" in path.read_text("utf-8"))
TOPICS.remove("run")

failed = False
for topic in sys.argv[1:] or TOPICS:
    print(f"\n### {topic.replace('_', ' ').capitalize()}\n", flush=True)
    failed |= subprocess.run([sys.executable, HERE / f"{topic}.py"], check=False).returncode != 0
sys.exit(failed)
