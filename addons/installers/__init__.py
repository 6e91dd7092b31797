"""The programs that can install an addon on a cluster."""
