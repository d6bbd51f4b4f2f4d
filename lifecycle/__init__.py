"""The two machines, their decisions and the store. Knows nothing of Telegram or wording."""
