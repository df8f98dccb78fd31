"""Runs GPT Researcher on the same papers, against a loopback server with the same delay."""

import json
import zlib
from pathlib import Path

from benchmarks.harness import QUESTION, environment, timed
from tests.doubles.environment import NOWHERE
from tests.doubles.server import Response, Server
from tools.ranking.lexical import terms
from tools.reading.documents import read_document

PROGRAM = """
import asyncio, sys
from gpt_researcher import GPTResearcher
async def main():
    researcher = GPTResearcher(query=sys.argv[1], verbose=False)
    await researcher.conduct_research()
    assert researcher.get_research_context(), "it read nothing"
    await researcher.write_report()
asyncio.run(main())
"""


class Backend(Server):
    """A retriever of the papers, embeddings that hash words, and chat replies in its formats."""

    def __init__(self, texts, delay):
        super().__init__()
        self.texts, self.delay = texts, delay
        self.chats, self.tokens, self.embedded = 0, 0, 0

    def respond(self, call):
        if call.path.endswith("/retrieve"):
            return Response(
                [
                    {"url": f"{self.url}/paper/{n}", "raw_content": text}
                    for n, text in enumerate(self.texts)
                ]
            )
        if call.path.startswith("/paper/"):
            return Response(
                f"<html><body><p>{self.texts[int(call.path[7:])]}</p></body></html>",
                headers={"content-type": "text/html"},
            )
        return (
            self._embed(call.body["input"])
            if call.path.endswith("/embeddings")
            else self._chat(call.body)
        )

    def _embed(self, inputs):
        vectors = []
        for each in inputs:
            self.embedded += len(each) if isinstance(each, list) else len(each) // 4
            vector = [1.0] * 64
            for token in each if isinstance(each, list) else terms(each):
                vector[zlib.crc32(str(token).encode()) % 64] += 1
            vectors.append({"object": "embedding", "index": len(vectors), "embedding": vector})
        return Response(
            {
                "object": "list",
                "data": vectors,
                "model": "x",
                "usage": {"prompt_tokens": 0, "total_tokens": 0},
            }
        )

    def _chat(self, body):
        prompt = "".join(message["content"] for message in body["messages"])
        text = "A sentence of a report on climate anxiety, with its source. " * 170
        if "agent_role_prompt" in prompt:
            text = json.dumps({"server": "Research Agent", "agent_role_prompt": "You research."})
        elif "search queries" in prompt[:300]:
            text = json.dumps(
                [
                    "climate anxiety correlates",
                    "climate anxiety interventions",
                    "climate anxiety in youth",
                ]
            )
        self.chats, self.tokens = self.chats + 1, self.tokens + (len(prompt) + len(text)) // 4
        part = "delta" if body.get("stream") else "message"
        reply = {
            "id": "1",
            "created": 0,
            "model": "x",
            "choices": [
                {"index": 0, "finish_reason": "stop", part: {"role": "assistant", "content": text}}
            ],
        }
        if body.get("stream"):
            return Response(
                f"data: {json.dumps(reply)}\n\ndata: [DONE]\n\n",
                headers={"content-type": "text/event-stream"},
                delay=self.delay,
            )
        return Response(reply, delay=self.delay)


def gpt_researcher(data, scratch, python, delay):
    texts = [
        read_document(path.read_bytes()).text
        for path in sorted((data / "papers/climate_anxiety/pdf").iterdir())
    ]
    tokenizers = next(
        Path(python).parent.parent.glob("lib/*/site-packages/litellm/litellm_core_utils/tokenizers")
    )
    with Backend(texts, delay) as backend:
        variables = environment(
            scratch,
            OPENAI_API_KEY="unused",
            OPENAI_BASE_URL=f"{backend.url}/v1",
            RETRIEVER="custom",
            RETRIEVER_ENDPOINT=f"{backend.url}/retrieve",
            TIKTOKEN_CACHE_DIR=str(tokenizers),
            LITELLM_LOCAL_MODEL_COST_MAP="True",
            SCARF_NO_ANALYTICS="true",
            DO_NOT_TRACK="true",
            HTTPS_PROXY=NOWHERE,  # Whatever else it might call goes nowhere.
            PYTHONPATH="",
        )
        finished = timed([python, "-P", "-c", PROGRAM, QUESTION], variables)
    assert finished.code == 0, finished.stderr[-2000:]
    return [
        "GPT Researcher",
        f"{finished.seconds:.1f}",
        backend.chats,
        f"{backend.tokens:,}, and {backend.embedded:,} embedded",
        f"{finished.megabytes:.0f}",
    ]
