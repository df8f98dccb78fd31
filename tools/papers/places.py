"""Finds where, and in whom, a study says that it was done."""

import re

_REGIONS = {
    "Africa": (
        "Africa African Algeria Cameroon Egypt Egyptian Ethiopia Ethiopian Ghana Kenya Kenyan"
        " Malawi Morocco Namibia Nigeria Nigerian Rwanda Senegal Tanzania Tunisia Uganda Zambia"
        " Zimbabwe"
    ),
    "East Asia": (
        "China Chinese Hong_Kong Japan Japanese Korea Korean Mongolia Taiwan Taiwanese 中国 中國"
        " 台灣 臺灣 台湾 日本"
    ),
    "South and Southeast Asia": (
        "Bangladesh Cambodia India Indian Indonesia Indonesian Malaysia Nepal Pakistan Philippines "
        "Filipino Singapore Sri_Lanka Thailand Thai Vietnam"
    ),
    "the Middle East": (
        "Arab Iran Iranian Iraq Israel Israeli Jordan Kuwait Lebanon Lebanese Oman Palestine Qatar"
        " Saudi Syria Turkey Türkiye Turkish Emirates"
    ),
    "Europe": (
        "Europe European Austria Belgium Britain British Czech Denmark Danish England Finland"
        " Finnish France Germany German Deutschland Greece Hungary Ireland Italy Italian"
        " Netherlands Dutch Norway Norwegian Poland Portugal Romania Russia Scotland Spain Sweden"
        " Swedish Switzerland Swiss UK Ukraine United_Kingdom Wales"
    ),
    "North America": "Canada Canadian Quebec United_States USA",
    "Latin America": (
        "Argentina Brazil Brazilian Caribbean Chile Colombia Cuba Ecuador Latin_America Mexico"
        " Mexican Peru"
    ),
    "Oceania": "Australia Australian Fiji New_Zealand Pacific_Islands",
}
_GROUPS = {
    "children": r"child\w*|infants?|pupils|pa?ediatric",
    "adolescents": r"adolescen\w+|teen\w*|youths?",
    "young adults": r"young (?:adults?|people)|students?",
    "older adults": r"older (?:adults?|people|women|men)|elderly",
}
REGIONS = tuple(_REGIONS)
AGE_GROUPS = tuple(_GROUPS)
_REGION_PATTERNS = {
    region: re.compile(rf"(?<![A-Za-z])(?:{'|'.join(names.split()).replace('_', ' ')})(?![a-z])")
    for region, names in _REGIONS.items()
}


def regions_in(text: str) -> list[str]:
    return [region for region, pattern in _REGION_PATTERNS.items() if pattern.search(text)]


def age_groups_in(text: str) -> list[str]:
    return [
        group for group, pattern in _GROUPS.items() if re.search(rf"\b(?:{pattern})\b", text, re.I)
    ]
