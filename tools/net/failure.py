"""A failed request, which is never to be read as an empty result."""


class ServiceFailure(Exception):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
