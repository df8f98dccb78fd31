"""The research graph: its state, nodes and routes, and running it in a folder."""
