"""Which addons exist, and what each declares."""
