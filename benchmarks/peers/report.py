"""Turns the trials' records into figures, ratios and Markdown tables."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Any

Record = dict[str, Any]

_QUALITY = ("rouge_l", "bleu", "similarity", "sense", "circular", "no_draft")
_SPEED = {
    "cold_start": "Cold start, s",
    "first_word": "First word, s",
    "answer": "Full answer, s",
    "token_ms": "Token, ms",
    "tokens_a_draft": "Tokens a draft",
    "drafts_a_second": "Bulk, drafts/s",
    "peak_gb": "Peak, GB",
}
_RATIOS = {
    "cold_start": "Cold start",
    "first_word": "First word",
    "answer": "Full answer",
    "token_ms": "Token",
    "drafts_a_second": "Bulk",
    "peak_gb": "Memory",
}


def speed(record: Record, lone_rows: int | None = None) -> dict[str, float | None]:
    lone, bulk = record["lone"][:lone_rows], record["bulk"]
    drafts = sum(map(len, bulk["answers"]))
    return {
        "cold_start": record["cold_start"],
        "first_word": median(row["first_word"] for row in lone),
        "answer": median(row["answer"] for row in lone),
        "token_ms": _over(
            1000 * sum(row["writing"] for row in lone), sum(row["steps"] for row in lone)
        ),
        "tokens_a_draft": _over(bulk["tokens"], drafts),
        "drafts_a_second": drafts / bulk["seconds"],
        "peak_gb": record["peak_bytes"] / 1e9,
    }


def ratios(records: Sequence[Record]) -> Iterator[Record]:
    """How many times better each lexiplug model does than each other system."""
    timed = [record for record in records if "speed" in record]
    for ours in (record for record in timed if record["kind"] == "lexiplug"):
        for peer in timed:
            if peer is ours or peer["candidates"] != ours["candidates"]:
                continue
            shared = min(len(ours["lone"]), len(peer["lone"]))
            one, other = speed(ours, shared), speed(peer, shared)
            rate = "drafts_a_second"
            yield {
                "system": ours["system"],
                "against": peer["system"],
                "candidates": ours["candidates"],
                "same_bulk_rows": ours["quality"]["rows"] == peer["quality"]["rows"],
                **{name: _over(other[name], one[name]) for name in _RATIOS},
                rate: _over(one[rate], other[rate]),
            }


def tables(records: Sequence[Record]) -> str:
    qualities = (
        [each["system"] + suffix, each["candidates"], *(each[key][m] for m in ("rows", *_QUALITY))]
        for each in records
        for key, suffix in (("quality", ""), ("filtered", ", filtered"))
        if key in each
    )
    speeds = (
        [each["system"], each["candidates"], f"{len(each['lone'])} + {each['quality']['rows']}"]
        + [each["speed"][name] for name in _SPEED]
        for each in records
        if "speed" in each
    )
    leads = (
        [f"{each['system']} against {each['against']}", each["candidates"]]
        + [each[name] for name in _RATIOS]
        + ["yes" if each["same_bulk_rows"] else "no"]
        for each in ratios(records)
    )
    found = [
        _table(["Quality", "Candidates", "Rows", *_QUALITY], qualities),
        _table(["Speed", "Candidates", "Rows, lone + bulk", *_SPEED.values()], speeds),
        _table(["Times better", "Candidates", *_RATIOS.values(), "Same bulk rows"], leads),
    ]
    return "\n\n".join(filter(None, found))


def _over(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top is not None and bottom else None


def _table(heads: list[str], rows: Iterable[list[Any]]) -> str:
    body = [[_cell(value) for value in row] for row in rows]
    lines = [heads, ["---", *["--:"] * (len(heads) - 1)], *body]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if body else ""


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3g}" if value < 100 else f"{value:.0f}"
    return "" if value is None else str(value)
