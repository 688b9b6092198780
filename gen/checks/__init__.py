"""The rules. Each takes a field or a whole cluster and yields what is wrong with it."""
