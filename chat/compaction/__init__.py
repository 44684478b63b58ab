"""Shortening a chat: applying a plan, and writing and composing its summary."""
