"""Interleaved timing, and the tables that show it."""

import re
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 5
# `batch` gives 1 for a discrepancy and 3 for a refusal, which the inputs hold on purpose.
FINISHED = (0, 1, 3)

Job = Callable[[], object]


@dataclass(frozen=True)
class Setup:
    binary: Path
    scratch: Path
    rows: int
    seed: int
    load_seconds: int
    rounds: int
    tool: str | None

    def command(self, *arguments: object, program: str = "", statuses: Sequence[int] = FINISHED) -> Job:
        """A job that runs the binary, with its output going to the null device."""
        words = [str(word) for word in (program or self.binary, *arguments)]

        def job() -> None:
            status = subprocess.call(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            require(status in statuses, f"{' '.join(words)} finishes")

        return job


@contextmanager
def serving(setup: Setup, *options: str) -> Iterator[tuple[str, int]]:
    """The server's URL and its process id."""
    command = [str(setup.binary), "serve", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield re.findall(r"http://[\d.:]+", server.stderr.readline())[0], server.pid
        finally:
            server.terminate()


def best_seconds(jobs: Sequence[Job], rounds: int) -> list[float]:
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def compare(title: str, rows: int, jobs: Mapping[str, Job], rounds: int = ROUNDS) -> None:
    """Prints each job's best time a row, and its ratio to the first's."""
    best = best_seconds(list(jobs.values()), rounds)
    print()
    print_row([f"{title}, {rows:,} rows", "ns a row", "times the first"], is_heading=True)
    for name, seconds in zip(jobs, best, strict=True):
        print_row([name, f"{seconds / rows * 1e9:,.0f}", f"{seconds / best[0]:.2f}"])


def print_row(cells: Sequence[str], is_heading: bool = False) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
    if is_heading:
        print("| --- |" + " ---: |" * (len(cells) - 1))


def memory_mib(process_id: int, field: str) -> float:
    """`VmHWM` is the peak, and `VmRSS` the present."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process_id}/status").read_text().splitlines())
    return int(status[field].split()[0]) / 1024


def require(holds: bool, claim: str) -> None:
    if not holds:
        raise RuntimeError(f"it is not so that {claim}")
