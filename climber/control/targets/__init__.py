"""Where the keyjoints are driven to: a weightless copy of the body on the same holds."""
