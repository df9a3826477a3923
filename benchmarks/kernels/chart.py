"""Draws the comparison as a bar chart."""

from __future__ import annotations

COLOURS = {"cpu": "#0b62d6", "hand": "#7db2f5", "MLIR": "#d9822b", "NumPy": "#7a8591", "Halide": "#3d9a62"}
LEGEND = {
    "cpu": "--schedule=cpu",
    "hand": "hand schedule, ours",
    "MLIR": "hand schedule, LLVM",
    "NumPy": "NumPy, OpenBLAS",
    "Halide": "Halide",
}
LEFT, UNIT, BAR, GAP = 100, 500, 9, 12


def svg(seconds: dict[str, dict[str, float]]) -> str:
    """One group of bars for each kernel; a bar of length 1 is as fast as the fastest in its group."""
    parts: list[str] = []
    x, y = 10, 40
    for who, label in LEGEND.items():
        parts.append(f'<rect x="{x}" y="10" width="10" height="10" fill="{COLOURS[who]}"/><text x="{x + 14}" y="19">{label}</text>')
        x += 36 + 6 * len(label)
    for name, times in seconds.items():
        parts.append(f'<text x="{LEFT - 8}" y="{y + BAR * len(times) // 2 + 4}" text-anchor="end">{name}</text>')
        for who in filter(times.__contains__, COLOURS):
            length = UNIT * min(times.values()) / times[who]
            parts.append(f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="{BAR - 1}" fill="{COLOURS[who]}"/>')
            parts.append(f'<text x="{LEFT + length + 4:.0f}" y="{y + BAR - 1}" font-size="9">{times[who] * 1e3:.3g} ms</text>')
            y += BAR
        y += GAP
    parts.append(f'<text x="{LEFT}" y="{y + 6}">Speed on one core, relative to the fastest for each kernel. Longer is faster.</text>')
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + UNIT + 70}" height="{y + 16}" font-family="sans-serif" font-size="11">'
    return "\n".join([head, '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
