"""What a user can tell the reader. The commands' options and the keys of a config's `data` are made from this list."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from predictability.errors import PredictabilityError
from predictability.reading.dataset import MAX_COVARIATES

Several = tuple[str, ...]
TABLES = ("forecasts", "future")  # the options that name a further file
_SEPARATORS = {"tab": "\t", r"\t": "\t", "space": " "}


def _option(default: Any, flag: str, help: str) -> Any:
    """`flag` is as the command's help shows it. A bar in it separates the only values allowed."""
    name, _, metavar = flag.partition(" ")
    choices = tuple(metavar.split("|")) if "|" in metavar else ()
    return field(default=default, metadata={"flag": name, "metavar": metavar, "help": help, "choices": choices})


@dataclass(frozen=True)
class Options:
    values: Several = _option((), "--value COL", "Column of values, by name or position; may be repeated.")
    time: Several = _option((), "--time COL", "Column of times; repeat it for year, month and day.")
    id: Several = _option((), "--id COL", "Column that names each row's series; may be repeated.")
    forecast: Several = _option((), "--forecast COL", "Column of your own forecasts, to be scored; may be repeated.")
    forecasts: object = _option(None, "--forecasts FILE", "Table of your forecasts, with a column 'cutoff'.")
    known: Several = _option((), "--known COL", "Column that is known ahead, such as a price; may be repeated.")
    past: Several = _option((), "--past COL", "Column that is known only up to the present; may be repeated.")
    future: object = _option(None, "--future FILE", "Table of the id, the time and the known columns ahead.")
    holidays: str | None = _option(None, "--holidays CODE", "Country, and perhaps region, such as US or DE-HE.")
    sum_by: str | None = _option(None, "--sum-by hour|day|week|month|quarter|year", "Add up the rows of each period.")
    absent: str | None = _option(None, "--absent zero|gap", "What a time without a row stands for.")
    no_time: bool = _option(False, "--no-time", "Ignore times: each row is one step.")
    series_in: str | None = _option(None, "--series-in rows|columns", "Whether a series runs along a row or a column.")
    decimal: str | None = _option(None, "--decimal .|,", "The decimal mark.")
    dayfirst: bool | None = _option(None, "--dayfirst/--monthfirst", "How to read 01/02/2024.")
    missing: Several = _option((), "--missing TEXT", "One more value that marks a gap; may be repeated.")
    keep_codes: bool = _option(False, "--keep-codes", "Take -999, 65535 and the like as values, not as gaps.")
    sheet: str | None = _option(None, "--sheet NAME", "Sheet of a workbook, by name or position.")
    encoding: str | None = _option(None, "--encoding NAME", "Text encoding, if the one detected is wrong.")
    separator: str | None = _option(None, "--separator CHAR", "Between cells: a character, tab or space.")
    header_row: int | None = _option(None, "--header-row N", "Row of the column names; 0 for none.")
    keep_blank_lines: bool = _option(False, "--keep-blank-lines", "A blank line is a gap.")

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Options":
        """From keywords, in which one column needs no list and a position may be a number."""
        types = {option.name: option.type for option in fields(cls)}
        values: dict[str, Any] = {}
        for name, value in given.items():
            if name not in types:
                raise PredictabilityError(f"there is no option {name!r}; the reader takes {', '.join(types)}")
            if value is not None and types[name] == Several:
                is_list = isinstance(value, Iterable) and not isinstance(value, str)
                values[name] = tuple(dict.fromkeys(map(str, value if is_list else [value])))
            elif value is not None:
                values[name] = str(value) if types[name] == str | None else value
        if values.get("separator") in _SEPARATORS:
            values["separator"] = _SEPARATORS[values["separator"]]
        return cls(**values)

    def __post_init__(self) -> None:
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata["choices"]
            if choices and value not in (None, *choices):
                allowed = " or ".join(map(repr, choices))
                raise PredictabilityError(f"{option.metadata['flag']} must be {allowed}, got {str(value)!r}")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise PredictabilityError(f"--separator must be one character, tab or space, got {self.separator!r}")
        if self.header_row is not None and (not isinstance(self.header_row, int) or self.header_row < 0):
            raise PredictabilityError(f"--header-row must be a row number, or 0 for none, got {self.header_row!r}")
        if (count := len(self.known) + len(self.past)) > MAX_COVARIATES:
            raise PredictabilityError(f"{count:,} covariates are more than the limit of {MAX_COVARIATES}; name fewer")
        if self.no_time and (self.time or self.sum_by or self.forecasts is not None):
            raise PredictabilityError("--no-time contradicts --time, --sum-by and --forecasts; drop one")


def written_forms() -> dict[str, Any]:
    """The type and default of each option, as a config may write it."""
    cell = str | int | float
    forms: dict[Any, Any] = {Several: cell | list[cell] | None, str | None: str | int | None, object: str | None}
    written = {}
    for option in fields(Options):
        choices = option.metadata["choices"]
        form = Literal[choices] | None if choices else forms.get(option.type, option.type)
        written[option.name] = (form, False if option.type is bool else None)
    return written
