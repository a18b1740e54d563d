"""The recipes of the classic engine: its face SVM, its blob MLP and its phase-only filters."""
