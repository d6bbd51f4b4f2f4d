"""A small Kalman filter in plain Python, so that the service need not load numpy."""

from collections.abc import Sequence
from operator import mul

Vector = Sequence[float]


def dot(left: Vector, right: Vector) -> float:
    total: float = sum(map(mul, left, right))
    return total


class Belief:
    """A normal distribution over a few quantities."""

    def __init__(self, mean: Vector, sd: Vector) -> None:
        self.mean = list(mean)
        self.covariance = [[0.0] * len(mean) for _ in mean]
        self.widen(sd)

    def advance(self, transition: Sequence[Vector], shift: Vector) -> None:
        """Each quantity becomes its row of `transition` times the old ones, plus its shift."""
        self.mean = [dot(row, self.mean) + by for row, by in zip(transition, shift, strict=True)]
        half = [[dot(row, column) for column in self.covariance] for row in transition]
        self.covariance = [[dot(left, right) for right in transition] for left in half]
        # Rounding must not make the matrix lopsided over years of steps.
        for i, row in enumerate(self.covariance):
            for j in range(i):
                row[j] = self.covariance[j][i]

    def widen(self, sd: Vector) -> None:
        for i, spread in enumerate(sd):
            self.covariance[i][i] += spread**2

    def widen_together(self, sd: Vector) -> None:
        """Add one unknown that moves all the quantities at once, each by its own amount."""
        for row, mine in zip(self.covariance, sd, strict=True):
            row[:] = [cell + mine * other for cell, other in zip(row, sd, strict=True)]

    def expect(self, weights: Vector) -> tuple[float, float]:
        """The mean and variance of a weighted sum of the quantities."""
        links = [dot(row, weights) for row in self.covariance]
        return dot(weights, self.mean), dot(weights, links)

    def observe(self, weights: Vector, value: float, noise_variance: float) -> None:
        """Learn from a noisy measurement of a weighted sum of the quantities."""
        links = [dot(row, weights) for row in self.covariance]
        variance = dot(weights, links) + noise_variance
        surprise = value - dot(weights, self.mean)
        for i, row in enumerate(self.covariance):
            gain = links[i] / variance
            self.mean[i] += gain * surprise
            row[:] = [cell - gain * link for cell, link in zip(row, links, strict=True)]
