"""One model of a result, shown as text, JSON and HTML."""
