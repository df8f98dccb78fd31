"""A run's files: writing them, opening them again, and auditing them."""
