"""From series to a page, for the command and for Python alike."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from os import PathLike
from pathlib import Path

from predictability.assessment.settings import Settings
from predictability.assessment.table import Results, assess_dataset
from predictability.assessment.windows import Windows
from predictability.errors import PredictabilityError
from predictability.prediction.request import Request
from predictability.prediction.series import Prediction
from predictability.reading import Dataset
from predictability.report.assessment import assessment_page, prediction_page
from predictability.report.evidence import summarise_evidence
from predictability.runtime.writing import check_outputs

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], object]]]  # of so many pieces of some work


def _quietly(work: str, total: int) -> AbstractContextManager[Callable[[int], object]]:
    return nullcontext(lambda _: None)


def checked_report(report: object, *sources: object) -> Path | None:
    """Python's `report=`, refused before any work if it cannot be written or is among the files of the `sources`."""
    if report is None:
        return None
    if not isinstance(report, str | PathLike):
        raise PredictabilityError(f"report must be the path of a page, such as 'report.html'; got {report!r}")
    path = Path(report).expanduser()
    check_outputs([str(Path(one).expanduser()) for one in sources if isinstance(one, str | PathLike)], {"report": path})
    return path


def title_of(data: object) -> str:
    if not isinstance(data, str | PathLike):
        return "your data"
    return "standard input" if data == "-" else Path(data).name


def assess_and_draw(
    dataset: Dataset,
    settings: Settings,
    windows: Windows | None,
    title: str | None,
    jobs: int | None,
    progress: Progress = _quietly,
) -> tuple[Results, str]:
    """The results, and given a `title` their page. The page of windows is about the whole series too."""
    stretches, count = None, len(dataset.series)
    if windows:
        with progress("Assessing windows", sum(len(windows.starts(one)) for one in dataset.series)) as advance:
            stretches = assess_dataset(dataset, settings, windows=windows, jobs=jobs, on_progress=advance)
        if title is None:
            return stretches, ""
    summarise = None if title is None else partial(summarise_evidence, settings=settings, count=count)
    with progress("Assessing", count) as advance:
        results = assess_dataset(dataset, settings, jobs=jobs, summarise=summarise, on_progress=advance)
    return stretches or results, "" if title is None else assessment_page(results, title, stretches)


def draw_predictions(
    dataset: Dataset,
    settings: Settings,
    predictions: Sequence[Prediction],
    request: Request,
    title: str,
    jobs: int | None,
    progress: Progress = _quietly,
) -> str:
    summarise = partial(summarise_evidence, settings=settings, count=len(dataset.series), predict=False)
    with progress("Assessing", len(dataset.series)) as advance:
        results = assess_dataset(dataset, settings, jobs=jobs, summarise=summarise, on_progress=advance)
    return prediction_page(results, predictions, request.level, title)
