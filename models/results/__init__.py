"""Results: their fields, how they are inserted, and how they are read back."""
