"""What every addon shares: objects, plans and the controller contract. No network."""
