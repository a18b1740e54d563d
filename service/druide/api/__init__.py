"""HTTP and WebSocket: thin shells around the service."""
