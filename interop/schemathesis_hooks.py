"""Tells Schemathesis that JSON Lines are text."""

import schemathesis

schemathesis.serializer.alias("application/x-ndjson", "text/plain")
