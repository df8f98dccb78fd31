"""An environment in which every client points at loopback and no key is set."""

import os

from tools.settings import Urls

NOWHERE = "http://127.0.0.1:9"
_OWN = (
    "CITEBOUND_",
    "GOOGLE_",
    "GEMINI_",
    "OPENAI_",
    "TAVILY_",
    "OPENALEX_",
    "SEMANTIC_",
    "LANGSMITH_",
    "LANGCHAIN_",
)


def inherited():
    return [name for name in os.environ if name.startswith(_OWN) or name.lower().endswith("_proxy")]


def offline(cache_dir):
    return {
        **pointing_at(dict.fromkeys(Urls.model_fields, NOWHERE)),
        "CITEBOUND_CACHE_DIR": str(cache_dir),
        "CITEBOUND_EMBEDDING_MODEL": "none",
        "CITEBOUND_ENTAILMENT": "false",
        "CITEBOUND_RETRY_WAIT": "0",
        "CITEBOUND_PACE": "0",
        "LANGGRAPH_STRICT_MSGPACK": "true",
        "LANGGRAPH_CLI_NO_ANALYTICS": "1",
        "LANGGRAPH_NO_VERSION_CHECK": "true",
        "LANGSMITH_TRACING": "false",
    }


def pointing_at(urls):
    return {f"CITEBOUND_URLS__{name.upper()}": url for name, url in urls.items()}


def for_a_process(cache_dir, **more):
    return {k: v for k, v in os.environ.items() if k not in inherited()} | offline(cache_dir) | more
