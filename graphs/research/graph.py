"""The graphs as a server loads them. The server brings the checkpointer and the store."""

from graphs.chat import wire_chat
from graphs.research.host import Host
from graphs.research.wiring import MOST_STEPS, wire
from tools.settings import load_settings

_host = Host(load_settings(), served=True, has_folder=False)
graph = wire(_host).compile(name="research").with_config(recursion_limit=MOST_STEPS)
chat = wire_chat(_host).compile(name="chat")
