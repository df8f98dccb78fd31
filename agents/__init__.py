"""One package per role. Each holds its rules once, and both of its engines."""
