"""Day to day: check-ins, chat, reminders and pauses."""
