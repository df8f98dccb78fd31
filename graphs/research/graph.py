"""The graph as a server loads it. The server brings the checkpointer and the store."""

from graphs.research.host import Host
from graphs.research.wiring import wire
from tools.settings import load_settings

host = Host(load_settings(), served=True, has_folder=False)
# Aegra keeps LangChain's default limit of 25 steps, which a run that takes its loops would pass.
graph = wire(host).compile(name="research").with_config(recursion_limit=200)
