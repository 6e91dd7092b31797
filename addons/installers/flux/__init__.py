"""Installs a Helm chart through the management cluster's Flux."""
