"""Reading and writing files with limits, and without ever leaving one half written."""
