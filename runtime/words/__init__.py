"""The means to define a word once, and to get its schema and its running form from that definition."""
