"""A stand-in for Telegram: the Bot API, the people behind it, and what can go wrong."""
