"""The demo: the real service against the stand-in Telegram, in a browser."""
