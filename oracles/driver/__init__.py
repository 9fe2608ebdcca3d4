"""Uses the cases: compares rulemint with them, or pins them in fixture files."""
