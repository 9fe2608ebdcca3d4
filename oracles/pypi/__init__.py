"""The oracles that come from PyPI or Python's standard library. They run in a virtual environment."""
