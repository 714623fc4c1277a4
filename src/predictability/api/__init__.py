"""The functions that take a user's data and can write a page. They load their parts only when called."""
