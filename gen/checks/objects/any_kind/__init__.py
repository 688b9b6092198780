"""The rules that hold whatever the kind."""
