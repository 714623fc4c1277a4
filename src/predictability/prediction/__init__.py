"""The advised model's forecast of each of a user's series, as a whole distribution."""
