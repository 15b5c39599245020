"""Speed, memory and diagnosis rates, each beside its goal."""
