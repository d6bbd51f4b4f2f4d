"""Stand-ins for Telegram, the model and the clock. Shares no code with the bot."""
