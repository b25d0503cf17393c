"""What the segments look like. This layer reads counts, never estimators."""
