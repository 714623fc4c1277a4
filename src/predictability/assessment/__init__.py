"""How predictable each of a user's series is, which model to use, and how good the user's forecast is."""
