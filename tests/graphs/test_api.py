"""The Python API, the LangChain tool and the chat graph."""

import re

import pytest
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver

from graphs import api
from tests.doubles import script
from tests.samples import LIBRARY, QUESTION, ROOT

LOCAL = {"corpus": [LIBRARY], "corpus_only": True}


async def test_run_works_inside_an_event_loop_and_prints_nothing(capfd):
    run = api.run(QUESTION, **LOCAL)
    assert run.summary.status == "VALID" and run.report.startswith("# Evidence digest")
    assert api.verify(ROOT / "examples/draft.md", **LOCAL).counts["contradicted"] == 2
    assert capfd.readouterr() == ("", "")


async def test_the_callers_model_and_checkpointer_are_used(models):
    saver, model = (
        InMemorySaver(),
        ChatOpenAI(model="mine", base_url=f"{models.url}/v1", api_key="k"),
    )
    waiting = await api.arun(QUESTION, **LOCAL, model=model, checkpointer=saver, interactive=True)
    assert (waiting.summary.state, waiting.report) == ("waiting", "")
    with pytest.raises(api.BadInput, match="your own chat model"):
        await api.aresume(waiting.folder, "", checkpointer=saver)
    for _ in range(2):
        run = await api.aresume(waiting.folder, "", model=model, checkpointer=saver)
    assert (run.summary.status, run.summary.model) == ("VALID", "caller:mine")
    assert {call.body["model"] for call in models.calls} == {"mine"}
    assert saver.storage and not (run.folder / ".metadata/checkpoints.sqlite").exists()


async def test_stream_yields_progress_and_then_the_run():
    *events, last = [event async for event in api.stream(QUESTION, **LOCAL)]
    assert tuple(dict.fromkeys(event.step for event in events)) == last.summary.path
    assert events[-1].findings > 0


def test_errors_are_typed_and_carry_the_folder():
    with pytest.raises(api.NoEvidence) as raised:
        api.run("Which antibiotics treat Lyme disease?", **LOCAL)
    assert (raised.value.folder / "literature.md").is_file()
    with pytest.raises(api.BadInput, match="no option dept"):
        api.run(QUESTION, dept=2)


def test_the_tool_takes_only_a_question_and_says_when_there_is_no_report():
    tool = api.research_tool(**LOCAL)
    assert list(tool.args) == ["question"]
    assert "## References" in tool.invoke(QUESTION)
    assert tool.invoke("Which antibiotics treat Lyme disease?").startswith("No report:")


async def converse(*questions):
    graph = api.chat_graph(**LOCAL)
    replies = [
        await graph.ainvoke({"messages": [("user", each)]}, {"configurable": {"thread_id": "1"}})
        for each in questions
    ]
    return [reply["messages"][-1].text for reply in replies]


async def test_the_chat_graph_answers_follow_ups_from_the_runs_evidence():
    report, answer, refusal, second = await converse(
        QUESTION,
        "What about electricity?",
        "What about earthquakes?",
        "/research Does resting dough improve rye bread?",
    )
    number = re.search(r"^\[(\d)\] Fauxley", report, re.M)[1]
    assert re.search(rf"less electricity.*\[{number}\]", answer) and f"[{number}] Fauxley" in answer
    assert "does not cover that" in refusal
    assert "Bakerfake" in second and "Fauxley" not in second


async def test_a_follow_up_sentence_that_fails_its_check_is_not_said(models):
    def answering(prompt):
        if "<follow_up>" not in prompt:
            return script.section(prompt)
        numbers = next(n for n, text in script.numbered(prompt) if "11.4" in text)
        return {
            "sentences": [
                {"text": f"Shade cooled pavements by {each} °C.", "facts": numbers}
                for each in ("11.4", "41.1")
            ]
        }

    models.script["SectionText"] = answering
    _, answer = await converse(QUESTION, "What about pavements?")
    assert "by 11.4 °C" in answer and "41.1" not in answer
