"""How often the evidence for a question is in the request. See docs/recall.md."""
