"""Makes the cases of each tool: seeded inputs, each with what its oracle expects."""
