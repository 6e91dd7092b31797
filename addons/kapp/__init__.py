"""The KappControllerConfig addon: pure functions from objects to plans. No network."""
