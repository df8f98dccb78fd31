"""What the nodes keep in the store because it is too large for the state."""

from collections.abc import Sequence

from tools.records.base import Record
from tools.records.literature import Decision, Literature
from tools.records.plan import Plan
from tools.records.request import Upload
from tools.records.verification import Verification
from tools.storage import Store, fingerprint


class Inheritance(Record):
    """A run's plan and search, with what the researcher changed, for a later run to start from."""

    plan: Plan
    literature: str
    decisions: dict[str, Decision] = {}
    added: tuple[str, ...] = ()


async def _keep(store: Store, kind: str, record: Record) -> str:
    value = record.model_dump(mode="json", exclude_defaults=True)
    await store.put(kind, key := fingerprint(value), value)
    return key


async def keep_literature(store: Store, plan: Plan, record: Literature) -> str:
    key = await _keep(store, "literature", record)
    original = plan.but(questions=tuple(plan.original_questions))
    await store.put(
        "run", "search", Inheritance(plan=original, literature=key).model_dump(mode="json")
    )
    return key


async def literature(store: Store, key: str) -> Literature:
    return Literature.model_validate(await store.get("literature", key))


async def last_search(store: Store) -> Inheritance | None:
    stored = await store.get("run", "search")
    return Inheritance.model_validate(stored) if stored else None


async def bequeath(store: Store, record: Inheritance) -> None:
    await store.put("run", "inheritance", record.model_dump(mode="json"))


async def inheritance(store: Store) -> Inheritance | None:
    stored = await store.get("run", "inheritance")
    return Inheritance.model_validate(stored) if stored else None


async def keep_verification(store: Store, record: Verification) -> str:
    return await _keep(store, "verifications", record)


async def verification(store: Store, key: str) -> Verification:
    return Verification.model_validate(await store.get("verifications", key))


async def keep_uploads(store: Store, documents: Sequence[Upload]) -> None:
    await store.put("run", "uploads", {"documents": [each.model_dump() for each in documents]})


async def uploads(store: Store) -> list[Upload]:
    return [
        Upload.model_validate(each)
        for each in (await store.get("run", "uploads") or {}).get("documents", ())
    ]
