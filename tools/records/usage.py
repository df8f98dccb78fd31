"""What a run has spent."""

from tools.records.base import Record


class Spend(Record):
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    searches: int = 0
    cost_usd: float | None = 0.0
    """None when a model's price is not known."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def plus(self, other: "Spend") -> "Spend":
        mine, theirs = self.cost_usd, other.cost_usd
        return Spend(
            model_calls=self.model_calls + other.model_calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            searches=self.searches + other.searches,
            cost_usd=None if mine is None or theirs is None else round(mine + theirs, 8),
        )


class Usage(Spend):
    by_agent: dict[str, Spend] = {}

    def charged(self, agent: str, spend: Spend) -> "Usage":
        own = self.by_agent.get(agent, Spend()).plus(spend)
        return Usage(**dict(self.plus(spend)), by_agent=self.by_agent | {agent: own})
