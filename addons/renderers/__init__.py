"""The ways to turn a config and its Cluster into values."""
