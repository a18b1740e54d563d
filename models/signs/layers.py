"""What the two networks share: features of one hand, the optimiser, and the export."""

import warnings

import torch
from torch import nn

from druide.signs.skeleton import PARENTS, TIPS

_JOINTS = [0, 2, 3, 4, 5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18, 20]
_PAIRS = [(tip, joint) for tip in TIPS for joint in _JOINTS if joint not in TIPS or joint < tip]


def _differences(pairs):
    """A matrix that takes the 21 values of one coordinate to their differences."""
    first, second = zip(*pairs, strict=True)
    return (torch.eye(21)[list(first)] - torch.eye(21)[list(second)]).T


def outline(points):
    """(..., 2, 21) points, centred and divided by their RMS radius; and that radius."""
    centred = points - points.mean(-1, keepdim=True)
    radius = (2 * (centred * centred).mean((-2, -1), keepdim=True) + 1e-9).sqrt()
    return centred / radius, radius


class ShapeFeatures(nn.Module):
    """From an outline: its points, bone directions, and fingertip distances. Rotation is kept."""

    width = 42 + 40 + len(_PAIRS)

    def __init__(self):
        super().__init__()
        self.register_buffer("bones", _differences(list(enumerate(PARENTS))[1:]))
        self.register_buffer("pairs", _differences(_PAIRS))

    def forward(self, shape):
        bones, pairs = shape @ self.bones, shape @ self.pairs
        directions = bones / ((bones * bones).sum(-2, keepdim=True) + 0.01).sqrt()
        distances = ((pairs * pairs).sum(-2) + 0.003).log() * 0.7
        return torch.cat([shape.flatten(-2), 1.5 * directions.flatten(-2), distances], -1)


class Optimiser:
    def __init__(self, network, steps, rate, decay):
        self._parameters = list(network.parameters())
        self._adam = torch.optim.AdamW(self._parameters, rate, weight_decay=decay, fused=True)
        self._schedule = torch.optim.lr_scheduler.OneCycleLR(
            self._adam, rate, total_steps=steps, pct_start=0.1
        )

    def step(self, loss):
        self._adam.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._parameters, 1.0)
        self._adam.step()
        self._schedule.step()
        return loss.item()


def seed_torch(seed):
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def export(network, inputs, outputs, path):
    """Writes `network` as ONNX. `inputs` holds an example of each by name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            opset_version=17,
            dynamo=False,
        )
