"""From the invite to the first day: consents, answers, reconciliation and approval."""
