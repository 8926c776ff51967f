"""Quality against speed: one panel for each number of candidates."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from .report import Record

_MARKERS = {"lexiplug": "*", "llama.cpp": "o", "transformers": "s", "ctranslate2": "^"}


def plot(records: Sequence[Record], path: Path) -> None:
    timed = [record for record in records if "speed" in record]
    counts = sorted({record["candidates"] for record in timed})
    if not counts:
        return
    names = list(dict.fromkeys(record["system"] for record in timed))
    most_rows = max(record["quality"]["rows"] for record in timed)
    figure = Figure((3 + 3.2 * len(counts), 3.6), layout="constrained")
    panels = figure.subplots(1, len(counts), sharex=True, sharey=True, squeeze=False)[0]
    legend = {}
    for panel, count in zip(panels, counts, strict=True):
        for record in records:
            if "speed" not in record:
                style = ":" if record["kind"] == "constant" else "--"
                score = record["quality"]["rouge_l"]
                legend[record["system"]] = panel.axhline(score, color="grey", ls=style, lw=0.8)
            elif record["candidates"] == count:
                # A peer is shown at its best, with or without the filter.
                scored = (record[key] for key in ("quality", "filtered") if key in record)
                best = max(scored, key=lambda summary: summary["rouge_l"])
                rate, colour = record["speed"]["drafts_a_second"], names.index(record["system"])
                label, on_all_rows = record["system"], best["rows"] == most_rows
                if on_all_rows:
                    panel.plot([rate, rate], best["intervals"]["rouge_l"], f"C{colour}", lw=0.8)
                else:
                    label += f" ({best['rows']} rows)"
                (legend[label],) = panel.plot(
                    rate,
                    best["rouge_l"],
                    f"C{colour}{_MARKERS[record['kind']]}",
                    markersize=12 if record["kind"] == "lexiplug" else 6,
                    fillstyle="full" if on_all_rows else "none",
                )
        title = f"{count} candidate{'s' * (count > 1)}"
        panel.set(title=title, xscale="log", xlabel="Drafts a second, in bulk")
        panel.xaxis.set(major_locator=LogLocator(subs=(1, 3)), minor_formatter=NullFormatter())
        panel.xaxis.set_major_formatter("{x:g}")
    panels[0].set(ylabel="ROUGE-L, with its 95% interval", ylim=(0, None))
    figure.legend(legend.values(), legend, loc="outside right upper", frameon=False, fontsize=8)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "lexiplug"}):
        figure.savefig(path, metadata={"Date": None})
