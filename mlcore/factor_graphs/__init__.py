"""Message passing: belief propagation on factor graphs, and expectation propagation."""

from . import ep, ising, messages, propagation
from .graph import FactorGraph
from .ratings import Ratings, rate_players

__all__ = ["FactorGraph", "Ratings", "ep", "ising", "messages", "propagation", "rate_players"]
