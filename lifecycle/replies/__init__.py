"""From an owed reply to its one delivery: drafts, cards, approvals and capabilities."""
