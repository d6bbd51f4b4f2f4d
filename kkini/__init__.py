"""The command line, the demo and the rehearsal: the only place that sees everything."""
