"""The three oracle programs, one for each registry. Each reads a question a line and writes an answer a line."""

import functools
import subprocess
from dataclasses import dataclass
from pathlib import Path

from cases.records import Record, from_lines, to_lines

HOME = Path(__file__).resolve().parent.parent


@functools.cache
def install(registry: str) -> None:
    subprocess.run([HOME / "install", registry], check=True)


@dataclass(frozen=True)
class Oracle:
    registry: str
    command: tuple[str, ...]
    source_patterns: tuple[str, ...]

    def ask(self, question: str, inputs: list[Record]) -> list[Record]:
        """An answer is `{"refused": reason}` where the real system has none."""
        install(self.registry)
        command = [*self.command, question]
        finished = subprocess.run(command, input=to_lines(inputs), stdout=subprocess.PIPE, cwd=HOME, check=True)
        return from_lines(finished.stdout)

    def sources(self) -> list[Path]:
        return [path for pattern in self.source_patterns for path in (HOME / self.registry).glob(pattern)]


CRATES = Oracle("crates", ("target/crates/debug/crate-oracles",), ("Cargo.*", "src/*"))
NPM = Oracle("npm", ("node", "npm/main.js"), ("*.js", "package-lock.json", "contracts/*", "questions/*"))
PYPI = Oracle("pypi", ("target/pypi/bin/python", "-X", "utf8", "-m", "pypi"), ("*.py", "requirements.txt"))
