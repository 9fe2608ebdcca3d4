"""Answers the question named on the command line for each JSON line on standard input."""

import importlib
import json
import sys

question = importlib.import_module(f"pypi.{sys.argv[1].replace('-', '_')}")
for line in sys.stdin:
    print(json.dumps(question.answer(json.loads(line))))
