"""Test an equation on every block of large data, and fit its numbers to all of them."""
