"""Characters from the files that users already have."""
