"""Pan-tilt-zoom cameras: the VISCA protocol, links, the follower and a simulator."""
