"""Japanese fingerspelling: the kana, how they are signed, and reading them from a hand."""
