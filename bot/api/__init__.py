"""The Bot API: calls and their outcomes, and the two ways in which updates come in."""
