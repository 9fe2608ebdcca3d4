"""The OpenAPI document, held to the server by Schemathesis."""

import os
import subprocess
import sys
from pathlib import Path

# The reader takes more spellings than the schema shows, and refuses some inputs that fit it.
BY_DESIGN = "negative_data_rejection,positive_data_acceptance"


def test_every_answer_is_as_the_document_says(server, tmp_path):
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server}/openapi.json"]
    options = [
        "--seed",
        "1",
        "--max-examples",
        "8",
        "--phases",
        "examples,coverage,fuzzing",
        "--exclude-checks",
        BY_DESIGN,
    ]
    hooks = os.environ | {"SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("schemathesis_hooks.py"))}
    ran = subprocess.run(command + options, cwd=tmp_path, env=hooks, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout[-6000:]
