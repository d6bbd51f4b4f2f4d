"""Foods: the built-in table, imported lists, meals logged in words, and meal plans."""
