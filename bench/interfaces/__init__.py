"""Times each interface beside what a user would pick instead, and prints Markdown."""
