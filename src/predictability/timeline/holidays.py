"""The public holidays of a country, or of one of its regions."""

import datetime
from functools import cache
from typing import Any

from predictability.errors import PredictabilityError


def holiday_code(code: object) -> str:
    """The usual spelling of a code such as 'de-he', if the country and the region exist."""
    calendar = _calendar(str(code))
    return "-".join(filter(None, (calendar.country, calendar.subdiv)))


@cache
def holiday_names(code: str, first_year: int, last_year: int) -> dict[datetime.date, str]:
    """The holidays of those years and the ones between. The result is shared between callers: do not change it."""
    return dict(sorted(_calendar(code, range(first_year, last_year + 1)).items()))


def _calendar(code: str, years: range = range(0)) -> Any:
    import holidays

    country, _, region = code.strip().replace("_", "-").partition("-")
    try:
        calendar = holidays.country_holidays(country.upper() if country.isalpha() else "")
        country = calendar.country  # a stock exchange has none
    except (NotImplementedError, AttributeError):
        raise PredictabilityError(
            f"--holidays: no country has the code {country!r}; give an ISO code such as 'US', or 'DE-HE' with a region"
        ) from None
    aliases = {name: name for name in calendar.subdivisions} | calendar.subdivisions_aliases
    regions = {alias.upper(): name for alias, name in aliases.items()}
    if region and region.upper() not in regions:
        advice = f"its regions are {', '.join(calendar.subdivisions)}" if regions else "give the country alone"
        raise PredictabilityError(f"--holidays: {country} has no region {region!r}; {advice}")
    # Without a language, the names would follow the computer's locale.
    language = "en_US" if "en_US" in calendar.supported_languages else calendar.default_language
    return holidays.country_holidays(country, regions.get(region.upper()), years, language=language)
