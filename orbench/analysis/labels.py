"""Finds room for the scatter's labels. Small models put every category on the same spot, so this matters."""

import math
from collections.abc import Sequence
from typing import NamedTuple

CHARACTER_WIDTH, LINE_HEIGHT, MARKER_SIZE = 7.5, 18.0, 14.0
DISTANCES = range(10, 260, 12)
DIRECTIONS = 24


class Box(NamedTuple):
    """In pixels, by its centre."""

    x: float
    y: float
    width: float
    height: float

    def overlaps(self, other: "Box") -> bool:
        return (
            2 * abs(self.x - other.x) < self.width + other.width
            and 2 * abs(self.y - other.y) < self.height + other.height
        )

    def fits(self, width: float, height: float) -> bool:
        return (
            self.width / 2 <= self.x <= width - self.width / 2 and self.height / 2 <= self.y <= height - self.height / 2
        )


def place_labels(
    points: Sequence[tuple[float, float]], labels: Sequence[str], width: float, height: float
) -> list[Box]:
    """For each label in turn, the nearest free place inside a plot of that size."""
    taken = [Box(x, y, MARKER_SIZE, MARKER_SIZE) for x, y in points]
    for (x, y), label in zip(points, labels, strict=True):
        label_width = CHARACTER_WIDTH * len(label) + 6
        candidates = (
            Box(
                x + (distance + label_width / 2) * math.cos(angle),
                y + (distance + LINE_HEIGHT / 2) * math.sin(angle),
                label_width,
                LINE_HEIGHT,
            )
            for distance in DISTANCES
            for angle in (2 * math.pi * step / DIRECTIONS for step in range(DIRECTIONS))
        )
        free = (box for box in candidates if box.fits(width, height) and not any(map(box.overlaps, taken)))
        taken.append(next(free, Box(x, y + LINE_HEIGHT, label_width, LINE_HEIGHT)))
    return taken[len(points) :]
