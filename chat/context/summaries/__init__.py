"""Summaries as plain values: asking a model for one, checking it, and fitting it to its share."""

from chat.context.summaries.layout import CLOSING, OPENING, SMALLEST_SUMMARY, render
from chat.context.summaries.statements import Statement, Topic

__all__ = ["CLOSING", "OPENING", "SMALLEST_SUMMARY", "Statement", "Topic", "render"]
