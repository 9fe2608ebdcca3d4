"""Interleaved timing, and the tables that show it."""

import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 5
# `batch` gives 1 for a discrepancy, which the inputs hold on purpose.
FINISHED = (0, 1)


@dataclass(frozen=True)
class Setup:
    binary: Path
    scratch: Path
    rows: int
    seed: int
    load_seconds: int

    def command(self, *arguments: object) -> Callable[[], None]:
        """A job that runs the binary, with its output going to the null device."""

        def job() -> None:
            words = [str(word) for word in (self.binary, *arguments)]
            result = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
            if result.returncode not in FINISHED:
                raise RuntimeError(f"{' '.join(words)} failed: {result.stderr}")

        return job


def compare(title: str, rows: int, jobs: Mapping[str, Callable[[], object]], rounds: int = ROUNDS) -> None:
    """Prints each job's best time a row, and its ratio to the first's."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            best[name] = min(best[name], time.perf_counter() - start)
    first = next(iter(best.values()))
    print(f"\n| {title}, {rows:,} rows | ns a row | times the first |\n| --- | ---: | ---: |")
    for name, seconds in best.items():
        print(f"| {name} | {seconds / rows * 1e9:,.0f} | {seconds / first:.2f} |", flush=True)


def memory_mib(process_id: int, field: str) -> float:
    """`VmHWM` is the peak, and `VmRSS` the present."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process_id}/status").read_text().splitlines())
    return int(status[field].split()[0]) / 1024


def require(holds: bool, claim: str) -> None:
    if not holds:
        raise RuntimeError(f"it is not so that {claim}")
