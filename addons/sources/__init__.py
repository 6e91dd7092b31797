"""What an addon may learn of a cluster: its proxy, its CAs and its network."""
