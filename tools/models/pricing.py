"""Token estimates and prices."""

from tools.models.choice import ModelChoice
from tools.records.usage import Spend


def estimate_tokens(text: str) -> int:
    """On the high side for prose: digits and other scripts take about a token a character."""
    digits = sum(map(text.count, "0123456789"))
    return (len(text) - digits) * 2 // 7 + digits + (len(text.encode()) - len(text)) // 2 + 1


def spend_of(choice: ModelChoice, input_tokens: int, output_tokens: int) -> Spend:
    import genai_prices

    usage = genai_prices.Usage(input_tokens=input_tokens, output_tokens=output_tokens)
    try:
        cost = float(genai_prices.calc_price(usage, choice.name).total_price)
    except LookupError:
        cost = None
    return Spend(
        model_calls=1, input_tokens=input_tokens, output_tokens=output_tokens, cost_usd=cost
    )
