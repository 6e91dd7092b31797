"""Installs a Carvel package through the management cluster's kapp-controller."""
