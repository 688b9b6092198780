"""`apply`: makes a cluster match a config."""
