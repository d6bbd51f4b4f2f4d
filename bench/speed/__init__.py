"""How fast kkini is, beside other bots and as its record grows. docs/performance.md explains."""
