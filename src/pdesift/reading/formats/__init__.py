"""From the bytes of a file to named arrays or tables. One module per format."""
