"""Several cranes at once: who waits, who goes round and who gives way."""
