"""Values that remember where they were typed."""
