"""A linear probe on an encoder's layers."""
