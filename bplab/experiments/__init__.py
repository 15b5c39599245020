"""Scores, studies, claims, the referee and diagnosis."""
