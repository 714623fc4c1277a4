"""Write the README's findings, docs/findings.md and its figures from a study's results. `make findings` calls it.

    python docs/write_findings.py [RESULTS [CHECKOUT]] [--hardware RESULTS]

The sentences are the report's own, so they follow the verdicts in claims.csv. The part on hardware counters needs data
that the package may not hold. It stays as it is, unless `--hardware` names the results of examples/hardware.yaml.
"""

import argparse
import base64
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markupsafe import Markup

from predictability.report.page import number
from predictability.report.study import page_context, study_page

INTRODUCTION = """# Findings

This is the report of `make`, which `make findings` copies here, and a check on [hardware counters](#hardware-counters).
`results/tables/claims.csv` has every claim, and [Methods](methods.md#claims) says how verdicts are reached.
"""
HEADING = "## Hardware counters"
HARDWARE = """\
Alcorta and Gerstlauer (2023, doi 10.1145/3564929) recorded SPEC CPU 2017 and PARSEC 3 programs on real processors.
Their licence, GPL-3, keeps the data out of this package, so these results are stored, and `make` does not renew them.
They are those of [`examples/hardware.yaml`](traces.md#hardware-counters) on {runs} of {programs}, which are not all
of theirs: instructions per cycle summed over the cores, {shortest} to {longest} samples, at word length {word}.
"""
_BLOCK = re.compile(r"<(h1|h2|h3|p|ul|figure|table)\b(.*?)</\1>", re.DOTALL)


def inline(html: str) -> str:
    html = re.sub(r'<span class="links">.*?</span>', "", html, flags=re.DOTALL)
    html = re.sub(r"(?<=\.)\s*<br>", " ", html)
    html = re.sub(r"\s*<br>", "; ", html)
    return Markup(re.sub(r"</?code>", "`", re.sub(r"</?b\b[^>]*>", "**", html))).striptags()


def table(html: str) -> str:
    rows = [re.findall(r"<t[hd]\b.*?</t[hd]>", row, re.DOTALL) for row in html.split("</tr>")[:-1]]
    lines = [" | ".join(map(inline, cells)) for cells in rows]
    return "\n".join(f"| {line} |" for line in (lines[0], " | ".join(["---"] * len(rows[0])), *lines[1:]))


def blocks(report: str, figures: Path) -> Iterator[str]:
    """The report as Markdown. Its pictures are saved on the way."""
    for found in _BLOCK.finditer(report.partition("<body>")[2]):
        tag, html = found[1], found[0]
        if tag == "figure":
            name, picture, alt = re.findall(r'id="(\w+)"><img src="[^,]*,([^"]*)".*? alt="([^"]*)"', html)[0]
            (figures / f"{name}.png").write_bytes(base64.b64decode(picture))
            yield f"![{inline(alt)}](figures/{name}.png)\n\n{inline(html)}"
        elif tag == "table":
            yield table(html)
        elif tag == "ul":
            yield "\n".join(f"- {inline(item)}" for item in html.split("</li>")[:-1])
        elif tag != "p":
            yield f"{'#' * max(int(tag[1]), 2)} {inline(html)}"
        elif not html.startswith('<p class="links"'):
            yield inline(html)


def paragraph(report: str, before: str) -> str:
    return inline(re.findall(rf"{before}(.*?)</p>", report, re.DOTALL)[0])


def hardware(results: Path) -> str:
    context = page_context(results)
    say, series, size = context["say"], context["tables"]["series"], context["sizes"]["processor"]
    report = study_page("report.html", context)
    method = HARDWARE.format(
        runs=say.count(size["rows"], "run"),
        programs=say.count(size["units"], "program"),
        shortest=say.count(series.n.min()),
        longest=say.count(series.n.max()),
        word=series.word_length.iloc[0],
    )
    ranges = (f"{number(series[name].min(), 2)} to {number(series[name].max(), 2)}" for name in ("wpe", "mase_best"))
    found = [
        "WPE runs from {}, and the best MASE from {}.".format(*ranges),
        paragraph(report, 'id="section-processor">.*?<p class="lead">'),
    ]
    rate = (
        f"The best MASE has a rank correlation of {say.estimate('rate_ranks_traces')} with the entropy rate, and of "
        f"{say.estimate('steps_rank_traces')} with the PE of the steps. The rate's formula is off by a factor of "
        f"{say.estimate('rate_gives_error_traces', 'factor')} in the median."
    )
    verdicts = table(re.findall(r'<table id="verdicts">.*?</table>', report, re.DOTALL)[0])
    verdicts = verdicts.replace("Processor traces", "Hardware counters")
    rise = say.pick("processor_error_rises_with_wpe", "rises", "does not rise", "is not shown to rise")
    answer = (
        f"Our processor is simulated; on {size['rows']} traces of real hardware (Alcorta and Gerstlauer 2023), "
        f"the error {rise} with permutation entropy."
    )
    return "\n\n".join([HEADING, answer, method.strip(), " ".join(found), rate, verdicts])


def summary(report: str, context: dict[str, Any], on_hardware: str) -> str:
    """Five sentences for a newcomer."""
    say, lines = context["say"], [f"### {inline(re.findall('<h1>.*?</h1>', report)[0])}\n"]
    lines.append(paragraph(report, 'id="answer">'))
    if contrast := context["rows"]("processor_contrast"):
        loop, gcc = contrast
        lines.append(
            f"The paper's own example {'is' if gcc['reproduced'] else 'is not'} reproduced: on a scale of 0 to 1, a "
            f"simple loop has an entropy of {say.span(loop, 'wpe')} and a compiler of {say.span(gcc, 'wpe')}, and "
            f"their best errors are {say.span(loop, 'mase_best')} and {say.span(gcc, 'mase_best')} times a mean step."
        )
    return "\n".join([*lines, *on_hardware.split("\n\n")[1:2]])


def main(results: Path, checkout: Path, counters: Path | None) -> None:
    context, page, figures = page_context(results), checkout / "docs/findings.md", checkout / "docs/figures"
    report = study_page("report.html", context)
    stored = page.read_text("utf-8").partition(HEADING)[1:] if page.exists() else ()
    last = hardware(counters) if counters else "".join(stored).strip()
    figures.mkdir(parents=True, exist_ok=True)
    for old in figures.glob("*.png"):
        if page.exists() and f"(figures/{old.name})" in page.read_text("utf-8"):
            old.unlink()
    page.write_text("\n\n".join([INTRODUCTION.strip(), *blocks(report, figures), last]).strip() + "\n", "utf-8")

    before, _, after = re.split(r"<!-- (?:end of )?findings -->", (checkout / "README.md").read_text("utf-8"))
    findings = f"<!-- findings -->\n{summary(report, context, last)}\n<!-- end of findings -->"
    (checkout / "README.md").write_text(before + findings + after, "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="?", default=Path("results"))
    parser.add_argument("checkout", type=Path, nargs="?", default=Path())
    parser.add_argument("--hardware", type=Path, dest="counters", metavar="RESULTS")
    main(**vars(parser.parse_args()))
