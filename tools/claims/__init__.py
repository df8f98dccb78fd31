"""The claim checker: rules that need no model, then a judge."""
