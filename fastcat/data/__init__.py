"""From files and frames to a schema and a coded table."""
