"""Writing pieces of summary ahead of time, and composing a summary from what is at hand."""
