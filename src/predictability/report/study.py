"""The study's report and its linked pages. Every number and verdict in it is read from the tables."""

import io
import json
import re
from collections.abc import Container, Mapping
from functools import partial
from pathlib import Path
from posixpath import basename, dirname, relpath
from typing import Any

import pandas as pd
from markupsafe import Markup
from PIL import Image

from predictability.entropy.word_length import VALUES_PER_PATTERN, default_word_length, values_needed
from predictability.report.formats import listed
from predictability.report.page import png_uri, render_page
from predictability.report.quoting import Quotes
from predictability.study.manifest import written_files
from predictability.study.sections import SECTIONS
from predictability.study.sections.common.kinds import GENERATED, OWN, PUBLIC, TRACES
from predictability.study.sections.common.paper import own_points
from predictability.study.sections.common.statistics import MIN_UNITS
from predictability.study.tables import Study, read_tables

_PIXELS_WIDE = 1_440
_FIGURE = Markup(
    '<figure id="{name}"><img src="{uri}" width="{width}" height="{height}" alt="{alt}">'
    "<figcaption><b>Figure {number}.</b> {caption} {links}</figcaption></figure>"
)
_LINK = Markup('<a href="#claim-{0.claim}" title="{0.statement}">{0.number}</a>')


def _claims_shown(say: Quotes, **where: str) -> Markup:
    """Links from a figure or a table back to its claims."""
    links = [_LINK.format(claim) for claim in say.where(**where)]
    return Markup("Claim{} {}.").format("s" * (len(links) > 1), Markup(", ").join(links)) if links else Markup()


class _Figures:
    """Numbers the figures in the order in which the page shows them. One that was not drawn leaves nothing."""

    def __init__(self, paths: Mapping[str, Path], say: Quotes, root: str) -> None:
        self.paths, self.say, self.root, self.shown = paths, say, root, 0

    def __call__(self, name: str, caller: "type[Markup]") -> Markup:
        if name not in self.paths:
            return Markup()
        self.shown += 1
        # Screen size and a palette make the page a fifth of what the print files would.
        image, buffer = Image.open(self.paths[name]).convert("RGB"), io.BytesIO()
        image.thumbnail((_PIXELS_WIDE, 4 * _PIXELS_WIDE), Image.Resampling.BILINEAR)
        image = image.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
        image.putpalette([255 if level > 250 else level for level in image.getpalette() or ()])  # keep white white
        image.save(buffer, "png")
        caption, size = caller(), {"width": image.width, "height": image.height}
        alt = caption.striptags().partition(". ")[0]
        links = Markup('<span class="links">{} <a href="{}figures/{}.pdf">PDF</a></span>')
        links = links.format(_claims_shown(self.say, figure=name), self.root, name)
        return _FIGURE.format(
            name=name, uri=png_uri(buffer.getvalue()), alt=alt, number=self.shown, caption=caption, links=links, **size
        )


def _with_evidence(claims: pd.DataFrame, **made: Container[str]) -> pd.DataFrame:
    """A claim whose own figure or table has no data in this study is shown by its section's."""
    sections = {section.name: section for section in SECTIONS}
    for column, names in made.items():
        choices = zip(claims[column], (getattr(sections[name], column) for name in claims.section), strict=True)
        claims = claims.assign(**{column: [next((one for one in pair if one in names), "") for pair in choices]})
    return claims


def page_context(results: Path) -> dict[str, Any]:
    """What a section's `page.html` can use."""
    tables = read_tables(results / "tables")
    drawn = {path.stem: path for path in written_files(results / "figures", ".png")}
    present = {row["section"]: row for row in tables["sections"].to_dict("records")}
    say = Quotes(_with_evidence(tables["claims"], figure=drawn, table=tables))
    kinds = {"processor": TRACES, "generated": GENERATED, "public": PUBLIC, "own_data": OWN}
    return {
        "sections": [section for section in SECTIONS if section.name in present],
        "sizes": present,
        "kinds": {section: data for section, data in kinds.items() if section in present},
        "tables": tables,
        "rows": lambda name: tables[name].to_dict("records") if name in tables else [],
        "say": say,
        "listed": listed,
        "claims_shown": partial(_claims_shown, say),
        "drawn": drawn,
        "overview": tables["overview"].to_dict("records")[0],
        "models": Study(tables).models,
        "paper_models": Study(tables).paper_models,
        "own_points": own_points(),
        "provenance": json.loads((results / "provenance.json").read_text("utf-8")),
        "min_units": MIN_UNITS,
        "default_word_length": default_word_length,
        "values_needed": values_needed,
        "values_per_pattern": VALUES_PER_PATTERN,
    }


def study_page(template: str, context: Mapping[str, Any], root: str = "") -> str:
    """`root` leads from the page to the folder of results."""
    figure = _Figures(context["drawn"], context["say"], root)
    return render_page(f"study/{template}", **context, root=root, figure=figure)


def _linked_up(pages: Mapping[str, str]) -> dict[str, str]:
    """A template links to `#id` without knowing which page has it. The pages are by their paths."""
    ids = {path: set(re.findall(r' id="([^"]+)"', html)) for path, html in pages.items()}

    def link(path: str, found: re.Match[str]) -> str:
        home = next((other for other in (path, *pages) if found[1] in ids[other]), path)
        return f' href="{relpath(home, dirname(path) or ".") if home != path else ""}#{found[1]}"'

    return {path: re.sub(r' href="#([^"]+)"', partial(link, path), html) for path, html in pages.items()}


def study_pages(results: Path) -> tuple[str, dict[str, str]]:
    """The report, and by file name the pages that it links to."""
    context = page_context(results)
    pages = {"report.html": study_page("report.html", context)}
    pages["pages/methods.html"] = study_page("methods.html", context, "../")
    for section in context["sections"]:
        pages[f"pages/{section.name}.html"] = study_page("linked.html", context | {"section": section}, "../")
    pages = _linked_up(pages)
    return pages.pop("report.html"), {basename(path): html for path, html in pages.items()}
