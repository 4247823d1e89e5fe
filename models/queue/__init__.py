"""The queue: chunks, their leases and commits, and recovery from workers that fail."""
