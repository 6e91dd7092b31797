"""A Cluster API addon-config controller."""
