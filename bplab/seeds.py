"""A seed for each student."""

from hashlib import sha256
from unicodedata import normalize


def seed_from(student_number: object) -> int:
    """The same on every computer, for any text. It is 42 when no number is given."""
    text = normalize("NFKC", str(student_number)).strip()
    return int(sha256(text.encode()).hexdigest()[:8], 16) if text else 42
