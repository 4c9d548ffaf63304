"""Let an assistant drive a phone one call at a time. Only `server` needs the `mcp` extra."""
