"""Numbers, amounts and dates in English, German and Chinese text, and whether two agree."""

import re
from dataclasses import dataclass
from functools import lru_cache

_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "january januar jan", "february februar feb", "march märz mar", "april apr", "may mai",
            "june juni jun", "july juli jul", "august aug", "september sept sep",
            "october oktober oct okt", "november nov", "december dezember dec dez",
        ),
        1,
    )
    for name in names.split()
}  # fmt: skip
_ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_GERMAN = "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf".split()
_NUMBER_WORDS = (
    {word: n for n, word in enumerate(_ONES)}
    | {word: 10 * n for n, word in enumerate(_TENS, 2)}
    | {word: n for n, word in enumerate(_GERMAN, 2)}
)
_SCALES = {
    r"thousand|[Tt]ausend|Tsd\.?|(?<=\d)[kK]|千": 1e3,
    r"[万萬]": 1e4,
    r"[Mm]illion(?:s|en)?|Mio\.?|mn|(?<=\d)M": 1e6,
    r"[亿億]": 1e8,
    r"[Bb]illions?|Milliarden?|Mrd\.?|bn|(?<=\d)B": 1e9,
    r"trillions?|Billionen|Bio\.": 1e12,
}
_UNITS = {
    r"percentage[ -]points?|Prozentpunkten?|个百分点": "points",
    r"[%％]|per ?cent|Prozent": "%",
    r"€|EUR|[Ee]uros?": "EUR",
    r"US\$|\$|USD|(?:US[ -])?[Dd]ollars?|美元": "USD",
    r"£|GBP": "GBP",
    r"years?|yrs?|Jahren?|Jahr|岁": "year",
    r"months?|Monaten?|Monat|个月": "month",
    r"weeks?|Wochen?|周": "week",
    r"days?|Tagen?|天": "day",
    r"hours?|hrs?|h|Stunden?|小时": "hour",
    r"minutes?|mins?|Minuten?|分钟": "minute",
    r"mg|milligrams?": "mg",
    r"[µμ]g|mcg|micrograms?": "µg",
    r"kg|kilograms?": "kg",
    r"g|grams?": "g",
    r"m[lL]|millilit(?:re|er)s?": "ml",
    r"km|kilomet(?:re|er)s?": "km",
    r"miles?": "mile",
    **{unit: unit for unit in "cm mm °C °F TWh GWh MWh kWh GW MW kW".split()},
}
_CONVERSIONS = {
    "year": ("day", 365.25), "month": ("day", 30.4375), "week": ("day", 7), "hour": ("day", 1 / 24),
    "minute": ("day", 1 / 1440), "kg": ("g", 1e3), "mg": ("g", 1e-3), "µg": ("g", 1e-6),
    "GW": ("kW", 1e6), "MW": ("kW", 1e3), "TWh": ("kWh", 1e9), "GWh": ("kWh", 1e6),
    "MWh": ("kWh", 1e3),
}  # fmt: skip
_FRACTIONS = {
    r"half|Hälfte|一半": 50, r"(?:a|one)[ -]third|ein Drittel": 100 / 3, r"two[ -]thirds": 200 / 3,
    r"(?:a|one)[ -]quarter|ein Viertel": 25, r"three[ -]quarters": 75, r"(?:a|one)[ -]fifth": 20,
}  # fmt: skip
_BOUNDS = {
    "about": (
        r"about|around|approximately|approx\.|roughly|some|nearly|almost|close to|circa|ca\.|"
        r"etwa|rund|knapp|fast|~|≈|约|近"
    ),
    "above": r"over|more than|above|at least|exceed\w*|greater than|über|mehr als|mindestens|超过",
    "below": r"under|less than|fewer than|below|unter|weniger als",
}

_MONTH = "|".join(sorted((name.title() for name in _MONTHS), key=len, reverse=True))
_YEAR = r"(?P<y>(?:19|20)\d\d)"
_DATES = tuple(
    re.compile(rf"(?<![\dA-Za-z.]){pattern}(?!\d)")
    for pattern in (
        rf"(?:(?P<d>[0-3]?\d)(?:\.|st|nd|rd|th)? (?:of )?)?(?P<m>{_MONTH})\.?,? (?:of )?{_YEAR}",
        rf"(?P<m>{_MONTH})\.? (?P<d>[0-3]?\d)(?:st|nd|rd|th)?,? {_YEAR}",
        rf"(?P<d>[0-3]?\d)\.(?P<m>[01]?\d)\.{_YEAR}",
        rf"{_YEAR}-(?P<m>[01]\d)-(?P<d>[0-3]\d)",
        rf"{_YEAR} ?年 ?(?P<m>[01]?\d) ?月(?: ?(?P<d>[0-3]?\d) ?日)?",
    )
)
_WORD = rf"(?:{'|'.join(sorted(_NUMBER_WORDS, key=len, reverse=True))})"
_LETTER = "A-Za-zÀ-ÿ"
_NUMBER = re.compile(
    rf"(?:(?P<currency>€|US\$|\$|£|\b(?:EUR|USD|GBP)) ?|(?<![{_LETTER}\d_])(?<![{_LETTER}][-‐]))"
    r"(?:(?P<sign>(?<![\w)%])[-−–]|−)?"
    r"(?P<digits>[1-9]\d{0,2}(?:[\u202f\u2009\xa0'’]\d{3})+(?!\d)|[1-9]\d{0,2}(?: 000)+(?!\d)|"
    r"[1-9]\d{0,2}(?:,\d{3})+\.\d+|[1-9]\d{0,2}(?:\.\d{3})+,\d+|[1-9]\d{0,2}(?:[.,]\d{3}){2,}(?!\d)|"
    r"\d+(?:[.,·]\d+)?|(?<![\w.)\]%])\.\d+)"
    rf"|(?P<words>(?i:{_WORD}(?: hundred(?: and)?)?(?:[ -]{_WORD}){{0,2}}))\b)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)}|(?<=\d)m(?(currency)|(?!)))(?![{_LETTER}]))?"
    rf"(?:[ \xa0\u202f-]?(?P<unit>{'|'.join(_UNITS)})(?![{_LETTER}]))?"
)
_RANGE = re.compile(r" ?(?:[-–—]|to|bis|and|und) ?")
_LABEL = re.compile(
    r"\b(?:annex|article|artikel|chapter|figure|grade|level|model|page|phase|rule|section|stage|"
    r"step|table|type|version|wave) $",
    re.I,
)
_ROUNDING_ERROR = 0.1


@dataclass(frozen=True)
class Figure:
    start: int
    end: int
    text: str
    readings: tuple[tuple[float, float], ...] = ()
    """Each value that the spelling can mean, with the size of its last digit. `1.200` has two."""
    unit: str = ""
    bound: str = ""
    date: tuple[int, ...] = ()
    """Year, month and day, as far as they are given."""
    incidental: bool = False
    """A small count, an ordinal or a label, as in "two groups", "19th" and "Type 1"."""

    @property
    def is_bare_year(self) -> bool:
        return len(self.date) == 1

    def agrees_with(self, source: "Figure") -> bool:
        """Whether this is the source's figure, in another spelling or honestly rounded."""
        if self.date and source.date:
            return all(a == b for a, b in zip(self.date, source.date, strict=False))
        (unit, size), (other, other_size) = (
            _CONVERSIONS.get(each.unit, (each.unit, 1)) for each in (self, source)
        )
        if unit and other and unit != other:
            return False
        ratio = other_size / size if unit and other else 1
        return any(
            self._covers(value, step, theirs * ratio)
            for value, step in self.readings
            for theirs, _ in source.readings
        )

    def _covers(self, value: float, step: float, actual: float) -> bool:
        gap = abs(value - actual)
        if gap <= 1e-9 * abs(actual):
            return True
        if self.date or gap > _ROUNDING_ERROR * abs(actual) * (2 if self.bound else 1):
            return False
        while self.bound and value and step < abs(value) / 10 + 1e-9 and value % (step * 10) == 0:
            step *= 10  # "About 600" is given to the hundred.
        if self.bound in ("above", "below"):
            return gap <= step and (actual > value) == (self.bound == "above")
        return gap <= step / 2 * (1 + 1e-9)


@lru_cache(maxsize=20_000)
def figures(text: str) -> tuple[Figure, ...]:
    """The figures in order. A number inside a name, as in PHQ-9, is not one."""
    found = _dates(text)
    taken = [range(each.start, each.end) for each in found]
    numbers = [m for m in _NUMBER.finditer(text) if not any(m.start() in span for span in taken)]
    for match, following in zip(numbers, [*numbers[1:], None], strict=False):
        opens_range = following and _RANGE.fullmatch(text, match.end(), following.start())
        found.append(_number(match, following if opens_range else None))
    return tuple(sorted(found, key=lambda each: each.start))


def restatements(text: str) -> list[Figure]:
    """Figures that a text implies: its fractions in words, its ratios and proportions as
    percent.
    """
    values = [v for words, v in _FRACTIONS.items() if re.search(rf"(?i)\b(?:{words})", text)]
    values += [
        100 * int(a) / int(b)
        for a, b in re.findall(r"(\d{1,9})(?: of | out of | in |/)(?:the )?([1-9]\d{0,8})", text)
    ]
    values += [
        100 * v for each in figures(text) for v, _ in each.readings if 0 < v < 1 and not each.unit
    ]
    return [Figure(0, 0, "", ((value, 1),), "%") for value in values]


def _dates(text: str) -> list[Figure]:
    found: list[Figure] = []
    for pattern in _DATES if re.search(r"(?:19|20)\d\d", text) else ():
        for match in pattern.finditer(text):
            month = _MONTHS.get(match["m"].lower()) or int(match["m"])
            date = (int(match["y"]), month, *([int(match["d"])] if match["d"] else []))
            if month <= 12 and not any(
                match.start() < f.end and f.start < match.end() for f in found
            ):
                found.append(Figure(*match.span(), match[0], date=date))
    return found


def _number(match: re.Match[str], range_end: re.Match[str] | None) -> Figure:
    """In "5 to 7 million" and "5–7%", the first number takes the second's scale and unit."""
    lender = range_end if range_end and not (match["scale"] or match["unit"]) else match
    digits = match["digits"]
    is_year = bool(digits and re.fullmatch(r"(?:19|20)\d\d", digits) and not match["currency"])
    lender = match if is_year else lender
    spelling = lender["scale"] or ""
    scale = next((v for k, v in _SCALES.items() if re.fullmatch(rf"\d(?:{k})", "1" + spelling)), 1)
    scale = 1e6 if spelling == "m" else scale
    named = match["currency"] or lender["unit"] or ""
    unit = next((v for k, v in _UNITS.items() if re.fullmatch(k, named)), "")
    sign = -1 if match["sign"] else 1
    readings = _readings(digits) if digits else [(_spelled(match["words"]), 1.0)]
    before = match.string[max(0, match.start() - 16) : match.start()]
    bound = next(
        (k for k, v in _BOUNDS.items() if re.search(rf"(?i)(?<![a-z])(?:{v}) ?$", before)), ""
    )
    return Figure(
        *match.span(),
        match[0],
        tuple((sign * value * scale, step * scale) for value, step in readings),
        unit,
        bound,
        (int(digits),) if is_year and not unit and scale == 1 else (),
        incidental=not unit and scale == 1 and _is_incidental(match, before),
    )


def _is_incidental(match: re.Match[str], before: str) -> bool:
    digits = match["digits"]
    if not digits:
        return True
    if not digits.isdecimal():
        return False
    labelled = len(digits) <= 3 and _LABEL.search(before)
    glued = re.match(r"[A-Za-z]", match.string[match.end() : match.end() + 1])
    return bool(len(digits) == 1 or labelled or glued)


def _readings(digits: str) -> list[tuple[float, float]]:
    parts = re.split(r"[.,·]", re.sub(r"[\s'’]", "", digits))
    readings = []
    marks = re.findall(r"[.,·]", digits)
    if not marks or (
        len(set(marks)) == 1 and len(parts[-1]) == 3 and re.match(r"[1-9]\d{0,2}\D", digits)
    ):
        readings.append((float("".join(parts)), 1.0))
    if marks and marks.count(marks[-1]) == 1:
        readings.append((float(f"{''.join(parts[:-1])}.{parts[-1]}"), 10.0 ** -len(parts[-1])))
    # "1,234" is rarely a decimal, and reading it so would let "1.2" pass as its rounding.
    return readings[:1] if marks == [","] and not digits.endswith("00") else readings


def _spelled(words: str) -> float:
    total = 0
    for word in re.split(r"[ -]", words.lower()):
        total = total * 100 if word == "hundred" else total + _NUMBER_WORDS.get(word, 0)
    return total
