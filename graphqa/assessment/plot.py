"""Precision against coverage, drawn as SVG."""

from collections.abc import Iterator, Sequence

from graphqa.evaluation.calibration import Point

_WIDTH, _HEIGHT = 640, 440
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 610, 70, 380
_TICKS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
_LINE, _MARK, _GRID, _QUIET = "#1f5fa8", "#c2410c", "#e2e2e2", "#555555"


def curve_svg(curve: Sequence[Point], min_confidence: float, questions: int) -> str:
    """The curve, with a mark where `min_confidence` stands on it."""
    path = " ".join(f"{_x(point.coverage):.1f},{_y(point.precision):.1f}" for point in curve)
    reached = [point for point in curve if point.threshold >= min_confidence]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="sans-serif" font-size="13" role="img">',
        "<title>Precision against coverage</title>",
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>',
        _text(_LEFT, 28, "Precision against coverage", 'font-size="17" font-weight="bold"'),
        _text(_LEFT, 48, _caption(reached, min_confidence, questions), f'fill="{_QUIET}"'),
        *_axes(),
        f'<polyline points="{path}" fill="none" stroke="{_LINE}" stroke-width="2" '
        'stroke-linejoin="round"/>',
        *(
            f'<circle cx="{_x(point.coverage):.1f}" cy="{_y(point.precision):.1f}" r="5" '
            f'fill="{_MARK}" stroke="white"/>'
            for point in reached[-1:]
        ),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _caption(reached: Sequence[Point], min_confidence: float, questions: int) -> str:
    start = f"{questions:,} question{'s' * (questions != 1)}."
    if not reached:
        return f"{start} None reaches confidence {min_confidence:g}."
    last = reached[-1]
    return (
        f'{start} <tspan fill="{_MARK}">At confidence {min_confidence:g} or more: '
        f"{last.precision:.0%} precision, {last.coverage:.0%} coverage.</tspan>"
    )


def _axes() -> Iterator[str]:
    for tick in _TICKS:
        x, y, label = _x(tick), _y(tick), f"{tick:.0%}"
        yield f'<path d="M{x} {_TOP}V{_BOTTOM}M{_LEFT} {y}H{_RIGHT}" stroke="{_GRID}"/>'
        yield _text(x, _BOTTOM + 20, label, f'text-anchor="middle" fill="{_QUIET}"')
        yield _text(_LEFT - 8, y + 4, label, f'text-anchor="end" fill="{_QUIET}"')
    centred = 'text-anchor="middle"'
    yield _text(_x(0.5), _BOTTOM + 44, "Coverage: questions not declined", centred)
    turned = f'{centred} transform="rotate(-90 20 {_y(0.5)})"'
    yield _text(20, _y(0.5), "Precision: exactly right among those", turned)


def _text(x: float, y: float, text: str, attributes: str) -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{text}</text>'


def _x(share: float) -> float:
    return _LEFT + share * (_RIGHT - _LEFT)


def _y(share: float) -> float:
    return _BOTTOM - share * (_BOTTOM - _TOP)
