"""A seeded month of one coach and forty invented customers, lived through the adapter."""
