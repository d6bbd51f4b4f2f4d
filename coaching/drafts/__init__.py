"""Drafts of the coach's replies: written by rules or by a model, checked, and recorded."""
