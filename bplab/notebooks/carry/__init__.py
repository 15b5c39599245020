"""Carry a student's work from an earlier folder into a new edition."""
