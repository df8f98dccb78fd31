"""The one HTTP layer, and web search."""
