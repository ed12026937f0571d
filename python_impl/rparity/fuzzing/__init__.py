"""`fuzz`: search for a table on which two scripts differ, and shrink it."""
