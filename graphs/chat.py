"""A chat graph: the first message is researched, and later ones are answered from its evidence."""

from typing import Annotated, Any, Literal

from langchain_core.messages import AIMessage, AnyMessage
from langgraph.graph import END, START, StateGraph
from langgraph.graph.message import add_messages
from langgraph.runtime import Runtime
from pydantic import BaseModel, Field

from graphs.research.host import Host
from graphs.research.orders import make_request
from graphs.research.state import Result
from graphs.research.steps import caller
from graphs.research.store import RunStore
from graphs.research.team import Team
from graphs.research.wiring import MOST_STEPS, wire
from tools.errors import BadInput, CiteboundError
from tools.journal import Journal
from tools.phrases import say
from tools.records.report import Report
from tools.render.compose import compose_answer
from tools.render.markdown import render_answer
from tools.runs.files import REPORT_DATA, RunFiles

NEW_QUESTION = "/research"


class Conversation(BaseModel):
    messages: Annotated[list[AnyMessage], add_messages]


class ChatInput(Conversation):
    options: dict[str, Any] = Field(
        {}, description="Options for the research, such as corpus and depth."
    )


class ChatState(ChatInput):
    run_id: str = ""

    @property
    def said(self) -> str:
        return str(self.messages[-1].text).strip() if self.messages else ""


def wire_chat(host: Host, defaults: dict[str, Any] | None = None) -> StateGraph[Any, Any, Any, Any]:
    researcher = wire(host).compile(name="research")

    def request_fields(state: ChatState) -> dict[str, Any]:
        return {
            **(defaults or {}),
            **state.options,
            "question": state.said.removeprefix(NEW_QUESTION),
        }

    async def research(state: ChatState) -> dict[str, Any]:
        """Run the research graph on the message."""
        try:
            given = make_request(request_fields(state)).model_dump(mode="json")
            result = Result.model_validate(
                await researcher.ainvoke(given, {"recursion_limit": MOST_STEPS})
            )
        except CiteboundError as error:
            return {"messages": [_failure(error)]}
        return {"messages": [AIMessage(result.report)], "run_id": result.namespace[-2]}

    async def answer(state: ChatState, runtime: Runtime[Any]) -> dict[str, Any]:
        """Answer from the last run's evidence, and check each sentence."""
        store = RunStore.of(runtime, state.run_id, caller())
        try:
            if not (stored := await RunFiles(store).get(REPORT_DATA)):
                raise BadInput(
                    "The evidence of the last run is no longer stored. Ask again with"
                    f" {NEW_QUESTION}."
                )
            report = Report.model_validate_json(stored)
            team = await Team.assemble(
                host,
                make_request(request_fields(state) | {"model": report.model}),
                store,
                Journal(),
            )
            sentences = await team.answerer.answer(state.said, report)
        except CiteboundError as error:
            return {"messages": [_failure(error)]}
        if not sentences:
            text = say(
                report.draft.language,
                "The evidence of this run does not cover that. To research it, begin with"
                " {command}.",
                command=NEW_QUESTION,
            )
            return {"messages": [AIMessage(text)]}
        texts = {source.id: (await team.shelf.get(source)).text for source in report.ledger.sources}
        return {"messages": [AIMessage(render_answer(*compose_answer(report, sentences, texts)))]}

    def route(state: ChatState) -> Literal["research", "answer"]:
        return "answer" if state.run_id and not state.said.startswith(NEW_QUESTION) else "research"

    graph = StateGraph(ChatState, input_schema=ChatInput, output_schema=Conversation)
    graph.add_node(research)
    graph.add_node(answer)
    graph.add_conditional_edges(START, route)
    graph.add_edge("research", END)
    graph.add_edge("answer", END)
    return graph


def _failure(error: CiteboundError) -> AIMessage:
    """Marked, so that a program never takes it for a report."""
    return AIMessage(f"No report: {error}", additional_kwargs={"exit_code": error.exit_code})
