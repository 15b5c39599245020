"""Notebooks as files: reading, running and verifying them."""
