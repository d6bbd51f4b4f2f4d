"""Telegram in and out, the model client, wording, settings and the running service."""
