"""A target is one addon on one Cluster. This finds its config and its profiles."""
