"""Finite differences, the gradient check, naming a slip, one chain, and marking a step."""
