"""The research graph."""

from typing import Any

from langgraph.graph import END, START, StateGraph

from graphs.research import nodes, routes
from graphs.research.host import Host
from graphs.research.publishing import publish
from graphs.research.state import Result, State
from graphs.research.steps import as_node
from tools.records.request import Request

MOST_STEPS = 200
"""Far above the longest possible run. Some servers default to 25, which a run can pass."""


def wire(host: Host) -> StateGraph[Any, Any, Any, Any]:
    graph = StateGraph(State, input_schema=Request, output_schema=Result)
    for step in (
        nodes.plan,
        nodes.strategist,
        nodes.gather,
        nodes.judge,
        nodes.analyse,
        nodes.trigger,
        nodes.deep_review,
        nodes.navigator,
        nodes.questioner,
        nodes.drafter,
        nodes.verifier,
        nodes.reviewer,
        publish,
    ):
        graph.add_node(step.__name__, as_node(step, host))

    graph.add_edge(START, "plan")
    graph.add_edge("plan", "strategist")
    graph.add_edge("strategist", "gather")
    graph.add_edge("gather", "judge")
    graph.add_edge("judge", "analyse")
    graph.add_edge("analyse", "trigger")
    graph.add_conditional_edges(
        "trigger", routes.after_trigger, {"TRIGGER": "deep_review", "SKIP": "navigator"}
    )
    graph.add_edge("deep_review", "judge")
    graph.add_conditional_edges(
        "navigator", routes.after_navigator, {"DEEPEN": "questioner", "PROCEED": "drafter"}
    )
    graph.add_conditional_edges(
        "questioner",
        routes.after_questioner,
        {"new questions": "strategist", "none left": "drafter"},
    )
    graph.add_edge("drafter", "verifier")
    graph.add_conditional_edges(
        "verifier",
        routes.after_verifier,
        {
            "VALID, or revisions spent": "reviewer",
            "NEEDS_REVISION": "drafter",
            "INVALID": "questioner",
        },
    )
    graph.add_conditional_edges(
        "reviewer", routes.after_reviewer, {"REVISE": "drafter", "ACCEPT, or spent": "publish"}
    )
    graph.add_edge("publish", END)
    return graph
