"""What all of a board's files are read with: cells, columns and sheets, and their meanings."""
