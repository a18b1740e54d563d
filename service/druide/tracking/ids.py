"""Track ids, which faces and hands of one stream draw from one sequence."""

ABSENCE = 2.2
"""Seconds for which an id waits: the promised 2, and a little to find its owner again."""


class TrackIds:
    def __init__(self, first: int = 1) -> None:
        self.next = first

    def take(self) -> int:
        self.next += 1
        return self.next - 1
