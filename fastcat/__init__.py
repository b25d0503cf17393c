"""Fast clustering of survey data."""
