"""Every message type. Pydantic only, with relative imports, so that clients can ship it too."""
