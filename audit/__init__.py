"""The verifier, the provenance auditor and the gate. Shares no code with the bot."""
