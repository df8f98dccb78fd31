"""The wiring, and the ways in. `graphs.api` is the public Python API."""
