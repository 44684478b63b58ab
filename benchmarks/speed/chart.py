"""Time to the first token against the length of the chat. Lengths are on a logarithmic scale."""

from math import ceil, log10

LEFT, RIGHT, TOP, BOTTOM = 70, 600, 50, 290
COLOURS = ("#2563eb", "#b45309")
STEP = 250  # milliseconds between two rules


def svg(apps):
    lines = {
        app: {
            int(name.removeprefix("send ")): 1000 * seconds
            for name, seconds in figures.items()
            if name.startswith("send ")
        }
        for app, figures in apps.items()
    }
    lengths = sorted({length for line in lines.values() for length in line})
    highest = STEP * ceil(max(max(line.values()) for line in lines.values()) / STEP)

    def x(length):
        return round(LEFT + 20 + (RIGHT - LEFT - 40) * log10(length / 10) / log10(lengths[-1] / 10))

    def y(milliseconds):
        return round(BOTTOM - (BOTTOM - TOP) * milliseconds / highest)

    title = "Enter to first token on screen"
    parts = [
        f"<title>{title}</title>",
        '<rect width="640" height="340" fill="#fff"/>',
        _text(LEFT, 26, title, "start", 'font-weight="bold"'),
        _text((LEFT + RIGHT) // 2, 330, "Messages in the chat", "middle"),
        *(_text(x(length), BOTTOM + 18, f"{length:,}", "middle") for length in lengths),
    ]
    for level in range(0, highest + 1, STEP):
        parts.append(f'<path d="M{LEFT} {y(level)}H{RIGHT}" stroke="#e5e5e5"/>')
        parts.append(_text(LEFT - 8, y(level) + 4, f"{level:,} ms", "end"))
    for (app, line), colour in zip(lines.items(), COLOURS, strict=True):
        points = [(x(length), y(line[length])) for length in sorted(line)]
        path = " ".join(f"{across},{down}" for across, down in points)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{a}" cy="{d}" r="3.5" fill="{colour}"/>' for a, d in points]
        across, down = points[-1]
        parts.append(_text(across, down - 10, app, "middle", f'fill="{colour}"'))
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 340" width="640" role="img" '
        'font-family="system-ui, sans-serif" font-size="13" fill="#333">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def _text(x, y, words, anchor, more=""):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {more}>{words}</text>'
