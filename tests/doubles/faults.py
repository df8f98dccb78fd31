"""Faults at random, for the Gemini double."""

from tests.doubles.models import daily_quota, gemini, google_error, rate_limited
from tests.doubles.server import Response

FAULTS = {
    "429": (rate_limited(0.05), 5),
    "daily quota": (daily_quota(), 0.5),
    "500": (google_error(500, "INTERNAL"), 2),
    "503": (google_error(503, "UNAVAILABLE"), 3),
    "hang": (Response("", delay=20), 1.5),
    "cut off": (gemini('{"sentences": [{"text": "Half a', "MAX_TOKENS"), 4),
    "malformed": (gemini("I would rather not {"), 4),
}


def random_faults(dice, share=0.2):
    replies, weights = zip(*FAULTS.values(), strict=True)
    return lambda call: dice.choices(replies, weights)[0] if dice.random() < share else None
