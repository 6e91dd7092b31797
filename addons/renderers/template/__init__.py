"""Values for any addon, from a template with CEL expressions in it."""
