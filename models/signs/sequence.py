"""The sequence network: dilated convolutions over a hand's shape and motion."""

import torch
from torch import nn

from druide.signs.kana import BASES, CHARACTERS
from druide.signs.skeleton import PALM, TIPS
from druide.signs.states import BASE_OF_STATE, GAP, HISTORY, KANA_OF_STATE, LOOK_AHEAD
from models.signs.layers import ShapeFeatures, outline

WIDTH = 96
DROPOUT = 0.1
LAGS = (1, 3, HISTORY)
CENTRED_DILATIONS = (1, 1, 2)
CAUSAL_DILATIONS = (2, 5, 13)
MOVES = ["dakuten", "handakuten", "small", None]

assert sum(CENTRED_DILATIONS) == LOOK_AHEAD


def _state_parts():
    """Each state's logit is its base's plus its movement's, so that every kana shares a mark."""
    parts = torch.zeros(len(BASES) + 1 + len(MOVES) + 1, GAP + 1)
    for state, kana in enumerate(KANA_OF_STATE):
        move = 0 if state < len(BASES) else 1 + MOVES.index(CHARACTERS[kana].mark)
        parts[[int(BASE_OF_STATE[state]), len(BASES) + move], state] = 1
    parts[-1, GAP] = 1
    return parts


class MotionFeatures(nn.Module):
    """Against each lag: travel of the palm, wrist and index tip, growth, and change of shape."""

    width = len(LAGS) * (6 + 2 + 6)

    def __init__(self):
        super().__init__()
        points = torch.eye(21)
        self.register_buffer(
            "tracked", torch.stack([points[PALM].mean(0), points[0], points[8]], 1)
        )
        self.register_buffer("palm", points[:, PALM])
        self.register_buffer("parts", torch.cat([points[:, TIPS], self.tracked[:, :1]], 1))
        self.register_buffer("lags", torch.tensor(LAGS))

    def forward(self, points, shape, radius):
        then = torch.arange(HISTORY, points.shape[1])[:, None] - self.lags

        def change(values):
            return values[:, HISTORY:, None] - values[:, then]

        sizes = torch.cat([radius, outline(points @ self.palm)[1]], -1).log()
        unit = (radius[:, HISTORY:, None] + radius[:, then]) / 2
        travel = (change(points @ self.tracked) / unit).flatten(-2)
        bending = change(shape @ self.parts).abs().sum(-2)
        changes = torch.cat([6 * travel, 40 * change(sizes).flatten(-2), 6 * bending], -1)
        return (changes.sign() * changes.abs().log1p()).flatten(-2) * 0.8


class Block(nn.Module):
    """A residual convolution of three taps. A centred one answers for its middle tap."""

    def __init__(self, dilation, centred):
        super().__init__()
        self.dilation, self.centred = dilation, centred
        self.mix = nn.Linear(3 * WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, inputs, past):
        step, ticks = self.dilation, inputs.shape[1]
        known = torch.cat([past, inputs], 1)
        taps = [known[:, :ticks], known[:, step : step + ticks], inputs]
        change = self.norm(self.mix(torch.cat(taps, -1))).relu()
        return taps[1 if self.centred else 2] + change, known[:, ticks:]


class SequenceNetwork(nn.Module):
    def __init__(self):
        super().__init__()
        self.shape_features = ShapeFeatures()
        self.shape = nn.Sequential(
            nn.Dropout(DROPOUT),
            nn.Linear(ShapeFeatures.width, 160),
            nn.SiLU(),
            nn.Linear(160, WIDTH),
        )
        self.motion_features = MotionFeatures()
        self.motion = nn.Sequential(
            nn.Linear(MotionFeatures.width, 64), nn.SiLU(), nn.Linear(64, WIDTH)
        )
        self.blocks = nn.ModuleList(
            [Block(dilation, centred=True) for dilation in CENTRED_DILATIONS]
            + [Block(dilation, centred=False) for dilation in CAUSAL_DILATIONS]
        )
        self.register_buffer("state_parts", _state_parts())
        self.head = nn.Linear(WIDTH, len(self.state_parts))
        self.shape_head = nn.Linear(WIDTH, len(BASES))
        self.memory_sizes = [2 * block.dilation for block in self.blocks]

    def blank_memory(self, batch):
        return torch.zeros(batch, sum(self.memory_sizes), WIDTH)

    def forward(self, points, present, memory):
        """From points (batch, HISTORY + ticks, 21, 2) and presence (batch, ticks): the logits of
        each state, those of each base from one tick's shape alone, and the next memory."""
        with torch.autocast("cpu", enabled=False):
            points = points.transpose(-1, -2)
            shape, radius = outline(points)
            pose = self.shape_features(shape[:, HISTORY:])
            motion = self.motion_features(points, shape, radius)
        seen = self.shape(pose)
        hidden = (seen + self.motion(motion)) * present[..., None]
        kept = []
        for block, past in zip(self.blocks, memory.split(self.memory_sizes, 1), strict=True):
            hidden, past = block(hidden, past)
            kept.append(past)
        return self.head(hidden) @ self.state_parts, self.shape_head(seen), torch.cat(kept, 1)


class OneTick(nn.Module):
    """The network as it is exported. Its memory counts from that of a long-empty picture, so
    that a new hand starts from zeros."""

    def __init__(self, network):
        super().__init__()
        self.network = network
        ticks = sum(network.memory_sizes)
        with torch.no_grad():
            empty = torch.randn(1, HISTORY + ticks, 21, 2), torch.zeros(1, ticks)
            self.register_buffer("rest", network(*empty, network.blank_memory(1))[2])

    def forward(self, points, present, memory):
        logits, _, memory = self.network(points, present, memory + self.rest)
        return logits.flatten().softmax(0), memory - self.rest
