"""Turns a file's bytes into what a model gets. It runs in a child process, without Django."""
