"""What every record has in common."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict

FORMAT = 1
"""The version of every stored file and checkpoint."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    def but(self, **changes: Any) -> Self:
        """A copy with these fields changed."""
        return self.model_copy(update=changes)
