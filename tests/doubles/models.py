"""Gemini and OpenAI, at the wire."""

import json
from typing import NamedTuple

from tests.doubles.script import SCRIPT
from tests.doubles.server import Response, Server


class Asked(NamedTuple):
    task: str
    system: str
    prompt: str


def asked(call):
    body = call.body
    if "contents" in body:
        system = body["systemInstruction"]["parts"][0]["text"]
        return Asked(
            body["generationConfig"]["responseJsonSchema"]["title"],
            system,
            body["contents"][0]["parts"][0]["text"],
        )
    task = (
        body["tools"][0]["function"]["name"]
        if "tools" in body
        else body["response_format"]["json_schema"]["name"]
    )
    return Asked(task, *(message["content"] for message in body["messages"]))


def gemini(text, finish="STOP", tokens=(10, 10)):
    candidate = {
        "content": {"role": "model", **({"parts": [{"text": text}]} if text else {})},
        "finishReason": finish,
    }
    usage = {
        "promptTokenCount": tokens[0],
        "candidatesTokenCount": tokens[1],
        "totalTokenCount": sum(tokens),
    }
    return Response({"candidates": [candidate], "usageMetadata": usage})


def google_error(code, status, message="", details=()):
    return Response(
        {"error": {"code": code, "status": status, "message": message, "details": list(details)}},
        code,
    )


def rate_limited(seconds, quota="GenerateRequestsPerMinutePerProjectPerModel-FreeTier"):
    details = [
        {
            "@type": "type.googleapis.com/google.rpc.QuotaFailure",
            "violations": [{"quotaId": quota}],
        },
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{seconds}s"},
    ]
    return google_error(429, "RESOURCE_EXHAUSTED", "Over quota.", details)


def daily_quota():
    return rate_limited(1, "GenerateRequestsPerDayPerProjectPerModel-FreeTier")


class Models(Server):
    """Answers from `script`, whose entries a test may replace."""

    def __init__(self):
        super().__init__()
        self.script = dict(SCRIPT)
        self.delay = 0
        self.answered = []
        self.count_tokens = lambda text: len(text) // 4

    def prompts(self, task):
        return [each.prompt for each in map(asked, self.calls) if each.task == task]

    def respond(self, call):
        request = asked(call)
        text = json.dumps(self.script[request.task](request.prompt), ensure_ascii=False)
        self.answered.append(request)
        schema = (
            call.body.get("tools")
            or call.body.get("response_format")
            or call.body["generationConfig"]["responseJsonSchema"]
        )
        tokens = (
            self.count_tokens(request.system + request.prompt + json.dumps(schema)),
            self.count_tokens(text),
        )
        response = (
            gemini(text, tokens=tokens)
            if "contents" in call.body
            else _openai(call, request.task, text, tokens)
        )
        response.delay = self.delay
        return response


def _openai(call, task, text, tokens):
    tool_call = {"id": "call_1", "type": "function", "function": {"name": task, "arguments": text}}
    message = (
        {"content": None, "tool_calls": [tool_call]} if "tools" in call.body else {"content": text}
    )
    return Response(
        {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 0,
            "model": call.body["model"],
            "choices": [
                {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
            ],
            "usage": {
                "prompt_tokens": tokens[0],
                "completion_tokens": tokens[1],
                "total_tokens": sum(tokens),
            },
        }
    )
