"""What can be told about a paper from its wording, with no model."""
