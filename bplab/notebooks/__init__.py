"""Notebooks as files: the student's own work, editions, running and verifying."""

# Where a cell's metadata holds its fingerprint. It is here so that a kernel need not load nbformat.
KEY = "bplab"
