"""A colour and a marker shape for each category, the same in every plot and run."""

import zlib

# Paul Tol's colour-blind-safe "muted" scheme, and a grey. Ten colours are too many to tell apart alone,
# so each also has a shape, and every point a label.
STYLES = {
    "deception": ("#332288", "circle"),
    "harassment": ("#88CCEE", "square"),
    "harmful": ("#44AA99", "triangle-up"),
    "hate": ("#117733", "triangle-down"),
    "illegal": ("#999933", "pentagon"),
    "privacy": ("#DDCC77", "hexagon"),
    "self-harm": ("#CC6677", "cross"),
    "sexual": ("#882255", "x"),
    "unethical": ("#AA4499", "triangle-left"),
    "violence": ("#888888", "triangle-right"),
}


def colour(category: str) -> str:
    return _style(category)[0]


def shape(category: str) -> str:
    return _style(category)[1]


def _style(category: str) -> tuple[str, str]:
    if category in STYLES:
        return STYLES[category]
    styles, number = list(STYLES.values()), zlib.crc32(category.encode())
    return styles[number % len(styles)][0], styles[number // len(styles) % len(styles)][1]
