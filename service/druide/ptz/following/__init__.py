"""The follower: a pure function of state, observation and time."""
