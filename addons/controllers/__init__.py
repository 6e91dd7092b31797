"""The controllers and webhooks. Each returns a plan, and does no I/O."""
