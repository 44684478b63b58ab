"""The admin's pages at a million messages."""
