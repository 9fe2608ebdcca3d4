"""Draws docs/speed.svg, the README's chart, from the table of peers in docs/speed.md."""

from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
TOOLS = {"royalty": 2, "transfer-fee": 5}
OURS = "rulemint batch, one thread"
LEFT_OUT = ("the same, to a file", "rulemint batch, both cores")
LABELS, PANEL, ROW, TOP = 200, 280, 26, 62


def rows() -> list[list[str]]:
    section = (DOCS / "speed.md").read_text().split("## Against peers")[1].split("\n## ")[0]
    lines = [line.replace("`", "").replace("*", "") for line in section.splitlines() if line.startswith("|")]
    cells = [[cell.strip() for cell in line.split("|")[1:]] for line in lines[2:]]
    return [row for row in cells if row[0] not in LEFT_OUT]


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{words}</text>'


def main() -> None:
    table, bold = rows(), ' font-weight="bold"'
    scale = (PANEL - 60) / max(float(row[column]) for row in table for column in TOOLS.values())
    width, height = LABELS + PANEL * len(TOOLS), TOP + ROW * len(table) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
        'font-size="13" fill="#1f2328"><rect width="100%" height="100%" fill="#fff"/>',
        text(10, 22, "Time from input line to receipt, as a multiple of Rulemint's. Shorter is faster."),
    ]
    parts += [text(LABELS + PANEL * panel, TOP - 10, tool, bold) for panel, tool in enumerate(TOOLS)]
    for index, row in enumerate(table):
        y, colour = TOP + ROW * index, "#1a7f5a" if row[0] == OURS else "#9aa4ae"
        parts.append(text(LABELS - 10, y + 14, row[0], ' text-anchor="end"'))
        for panel, column in enumerate(TOOLS.values()):
            x, length = LABELS + PANEL * panel, float(row[column]) * scale
            parts.append(f'<rect x="{x}" y="{y}" width="{length:.1f}" height="18" fill="{colour}"/>')
            parts.append(text(x + length + 6, y + 14, row[column]))
    (DOCS / "speed.svg").write_text("\n".join([*parts, "</svg>\n"]))


main()
