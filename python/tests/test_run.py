"""`run`, `verify`, `tools` and the command."""

import json
import pickle
import subprocess
import sys
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import numpy
import pytest

import rulemint

ROOT = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("rulemint")


def royalty(price, **options):
    return rulemint.run("royalty", {"sale_price": price, "royalty_fraction_bps": 10_000}, **options)


@pytest.mark.parametrize("path", sorted((ROOT / "fixtures").iterdir()), ids=lambda path: path.name)
def test_every_vector_gives_its_hash(path):
    fixtures = json.loads(path.read_text())
    for vector in fixtures["vectors"]:
        receipt = rulemint.run(fixtures["tool_id"], vector["policy_parameters"])
        assert (receipt["execution_hash"], receipt["output_payload"]) == (
            vector["golden_hash"],
            vector["output_payload"],
        )
        assert rulemint.verify(receipt, require_replay=True)


def test_a_receipt_is_the_commands_and_gives_its_outcome():
    receipt = royalty("7", at=datetime(2026, 1, 1, tzinfo=timezone.utc))
    arguments = ["run", "royalty", "sale_price=7", "royalty_fraction_bps=10000", "--format", "receipt"]
    assert receipt == json.loads(subprocess.check_output([COMMAND, *arguments, "--at", "2026-01-01T00:00:00Z"]))
    assert (receipt.outcome, receipt["outcome"], "outcome" in receipt) == ("undetermined", "undetermined", False)
    assert pickle.loads(pickle.dumps(receipt)).outcome == "undetermined"


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        (2**256 - 1, 2**256 - 1),
        (Decimal("1E+30"), 10**30),
        (numpy.uint64(2**64 - 1), 2**64 - 1),
        (b"\x01\x00", 256),
        (1e14, 10**14),
    ],
)
def test_values_are_read_exactly(value, exact):
    assert royalty(value)["output_payload"]["computed_royalty_amount"] == str(exact)


def test_decimals_and_dates_give_the_hash_of_their_text():
    texts = {
        "principal": "19.99",
        "annual_rate": "0.05",
        "start_date": "2026-01-31",
        "end_date": "2026-03-01",
        "day_count": "act/360",
    }
    typed = texts | {"principal": Decimal("19.990"), "annual_rate": 0.05, "start_date": date(2026, 1, 31)}
    receipts = [rulemint.run("accrued-interest", inputs) for inputs in (texts, typed)]
    assert [receipt.outcome for receipt in receipts] == ["undetermined"] * 2
    assert receipts[0]["execution_hash"] == receipts[1]["execution_hash"]


@pytest.mark.parametrize(
    "value", [1e18, 2.0**53, 0.1 + 0.2, float("nan"), 10**5000, Decimal("1E+999999"), True, -1], ids=type
)
def test_what_is_not_exact_is_a_refusal_that_verifies(value):
    receipt = royalty(value)
    assert receipt.outcome == "refused"
    assert rulemint.verify(receipt)["replay"]["same"]["refused"] == 1


def test_exceptions_name_the_cause():
    with pytest.raises(LookupError, match="did you mean royalty"):
        rulemint.run("royality", {})
    with pytest.raises(TypeError, match="sale_price is a set"):
        royalty({1})
    with pytest.raises(TypeError, match="parameters is a dict, not list"):
        rulemint.run("royalty", [])
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="nest deeper"):
        royalty(endless)


def test_a_verification_is_false_unless_it_is_valid(tmp_path):
    did = subprocess.check_output([COMMAND, "keygen", "-o", tmp_path / "key"], text=True).strip()
    signed = royalty(5, key=tmp_path / "key")
    assert rulemint.verify(signed, signer=did)
    assert not rulemint.verify([signed, royalty(5)], signer=did)
    assert not rulemint.verify("")
    signed["output_payload"]["computed_royalty_amount"] = "6"
    assert "the hash does not hold" in rulemint.verify(signed)["faults"][0]["cause"]


def test_the_example_in_the_docs(monkeypatch):
    monkeypatch.chdir(ROOT)
    exec((ROOT / "docs/python.md").read_text().split("```python")[1].split("```")[0], {})


def test_each_tool_describes_itself_with_an_example_that_runs():
    described = rulemint.tools()
    assert len(described) == len(list((ROOT / "spec").glob("*.yaml")))
    assert all(rulemint.run(tool["name"], tool["example"]).outcome != "refused" for tool in described)
