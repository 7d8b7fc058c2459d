"""Tables as blocks of plain text, which each format lays out and escapes."""
