"""The study: from a config to batches of series, and from their measurements to tables and claims."""
