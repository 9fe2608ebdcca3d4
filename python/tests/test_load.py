"""`load`, and what takes a loaded tool."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow
import pytest

import rulemint

ROOT = Path(__file__).parents[2]
SWELL = ROOT / "tests/cli/swell.yaml"
AT = "2026-01-01T00:00:00Z"
FEE = """id: fee
version: 1.0.0
use: [rates]
inputs: {amount: u64}
values: {fee: floor(amount * rate / 100)}
not_proven: [Anything.]
"""


@pytest.fixture
def spec(tmp_path):
    (tmp_path / "rules/lib").mkdir(parents=True)
    (tmp_path / "rules/lib/rates.yaml").write_text("constants: {rate: 2}")
    (tmp_path / "rules/fee.yaml").write_text(FEE)
    return tmp_path / "rules/fee.yaml"


def test_a_loaded_tool_gives_the_commands_receipt(spec):
    tool = rulemint.load(spec)
    receipt = rulemint.run(tool, {"amount": 100}, at=AT)
    command = [sys.executable, "-m", "rulemint", "run", spec, "amount=100", "--format", "receipt", "--at", AT]

    assert receipt == json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (tool.id, tool.name, tool.version) == ("fee", "fee", "1.0.0")
    assert tool.digest == receipt["audit_signature"]["build_identity"]["kernel_digest"]
    table = rulemint.batch(tool, pyarrow.table({"amount": [100]}))
    assert table["execution_hash"].to_pylist() == [receipt["execution_hash"]]


def test_verify_replays_with_the_rules_that_it_is_given(spec):
    tool = rulemint.load(str(spec))
    receipt = rulemint.run(tool, {"amount": 100})

    assert not rulemint.verify(receipt, require_replay=True)
    for rules in (tool, spec, str(spec.parent), [SWELL, tool]):
        verified = rulemint.verify(receipt, rules=rules, require_replay=True)
        assert verified
        assert [(rule["file"], rule["kernel_digest"]) for rule in verified["rules"]] == [(str(spec), tool.digest)]

    spec.write_text(FEE.replace("floor(", "floor(2 * "))
    assert not rulemint.verify(receipt, rules=spec)


def test_a_pickle_needs_no_file(spec):
    tool = rulemint.load(spec)
    shutil.rmtree(spec.parent)
    program = "import pickle, sys, rulemint; tool = pickle.load(sys.stdin.buffer); print(tool.digest, end='')"

    ran = subprocess.run([sys.executable, "-c", program], input=pickle.dumps(tool), capture_output=True, check=True)
    assert ran.stdout.decode() == tool.digest


def test_what_cannot_be_loaded_raises(spec):
    spec.write_text(FEE.replace("floor(", "("))
    with pytest.raises(ValueError, match=r"error\[unrounded-quotient\]"):
        rulemint.load(spec)
    with pytest.raises(FileNotFoundError, match=r"none\.yaml"):
        rulemint.load(spec.with_name("none.yaml"))
    with pytest.raises(TypeError, match="`load`"):
        rulemint.run(spec, {})


def test_a_fault_raises_and_in_a_batch_marks_its_row():
    tool = rulemint.load(SWELL)
    long = "a" * 100_000
    with pytest.raises(RuntimeError, match="more memory"):
        rulemint.run(tool, {"t": long, "amount": 1})

    table = pyarrow.table({"t": [long, "ab", "ab"], "amount": [1, 3, 4]})
    faulted, failed = rulemint.batch(tool, table, only="fail", receipts=True).to_pylist()
    assert (faulted["outcome"], faulted["execution_hash"], faulted["receipt"]) == ("fault", None, None)
    assert "more memory" in faulted["message"]
    assert rulemint.verify(failed["receipt"], rules=tool, require_replay=True)
