"""Pure nutrition logic: rule pack, targets, trend, drafts, run records, foods and plans."""
