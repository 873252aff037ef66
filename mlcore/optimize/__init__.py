"""Iterative minimisation of smooth functions.

An *objective* takes a vector of shape (D,) and returns its value and its gradient together. Where
it is not defined it may return an infinite value, with any object as the gradient.

Examples
--------
>>> result = lbfgs(lambda x: ((x - 3) @ (x - 3), 2 * (x - 3)), [0.0, 1.0])
>>> result.converged, result.theta.round(6)
(True, array([3., 3.]))
"""

from . import damped_newton
from ._hessian_free import Curvature
from .convergence import Result
from .damped_newton import run_newton
from .differences import numerical_gradient
from .first_order import (
    descend_with,
    gradient_descent,
    minibatches,
    run_gradient_descent,
    run_sgd,
    run_update_rule,
    sgd,
)
from .line_search import backtrack, satisfies_armijo, wolfe
from .objective import Line, Objective, Point
from .quasi_newton import bfgs, bfgs_update, lbfgs, run_bfgs, run_lbfgs, two_loop
from .rules import Adam, Momentum, Rule
from .second_order import newton, newton_direction

__all__ = [
    "Adam",
    "Curvature",
    "Line",
    "Momentum",
    "Objective",
    "Point",
    "Result",
    "Rule",
    "backtrack",
    "bfgs",
    "bfgs_update",
    "damped_newton",
    "descend_with",
    "gradient_descent",
    "lbfgs",
    "minibatches",
    "newton",
    "newton_direction",
    "numerical_gradient",
    "run_bfgs",
    "run_gradient_descent",
    "run_lbfgs",
    "run_newton",
    "run_sgd",
    "run_update_rule",
    "satisfies_armijo",
    "sgd",
    "two_loop",
    "wolfe",
]
