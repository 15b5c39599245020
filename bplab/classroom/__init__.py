"""Mark a class: each step, the writing, whose work is alike, and the file for Excel."""
