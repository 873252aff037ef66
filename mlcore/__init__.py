"""The library of the book: each model is the code that its chapter derives.

From Python 3.15 on, an estimator is imported on first use, so ``import mlcore`` is fast.
"""

__lazy_modules__ = [
    "mlcore.decomposition",
    "mlcore.deep_generative",
    "mlcore.discriminant",
    "mlcore.features",
    "mlcore.gaussian_process",
    "mlcore.graphical",
    "mlcore.hmm",
    "mlcore.kernel_methods",
    "mlcore.linear",
    "mlcore.mixture",
    "mlcore.model_selection",
    "mlcore.naive_bayes",
    "mlcore.neighbors",
    "mlcore.neural",
    "mlcore.pipeline",
    "mlcore.state_space",
    "mlcore.svm",
    "mlcore.topics",
    "mlcore.trees",
    "mlcore.variational",
]

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from .decomposition import PCA, FactorAnalysis, ProbabilisticPCA
from .deep_generative import DiffusionModel, VariationalAutoencoder
from .discriminant import (
    DiagonalDiscriminantAnalysis,
    LinearDiscriminantAnalysis,
    QuadraticDiscriminantAnalysis,
)
from .features import PolynomialFeatures, RadialFeatures, StandardScaler
from .gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from .graphical import BayesianNetwork
from .hmm import HiddenMarkovModel
from .kernel_methods import (
    KernelDensity,
    KernelFeatures,
    KernelNeighborsClassifier,
    KernelPCA,
    KernelRegression,
    KernelRidge,
    KMedoids,
)
from .linear import (
    GLM,
    BayesianLinearRegression,
    BayesianLogisticRegression,
    Lasso,
    LinearRegression,
    LogisticRegression,
    Ridge,
    StabilitySelection,
)
from .mixture import BernoulliMixture, GaussianMixture, KMeans, MixtureOfExperts
from .model_selection import GridSearchCV
from .naive_bayes import BernoulliNB, GaussianNB
from .neighbors import KNeighborsClassifier, KNeighborsRegressor
from .neural import ConvNetClassifier, MLPClassifier, MLPRegressor
from .pipeline import Pipeline, make_pipeline
from .state_space import StateSpaceModel
from .svm import SVC, SVR
from .topics import LatentDirichletAllocation
from .trees import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from .variational import BayesianGaussianMixture

__version__ = "0.1.0"
__all__ = [
    "GLM",
    "PCA",
    "SVC",
    "SVR",
    "BayesianGaussianMixture",
    "BayesianLinearRegression",
    "BayesianLogisticRegression",
    "BayesianNetwork",
    "BernoulliMixture",
    "BernoulliNB",
    "ConvNetClassifier",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "DiagonalDiscriminantAnalysis",
    "DiffusionModel",
    "ExtraTreesClassifier",
    "ExtraTreesRegressor",
    "FactorAnalysis",
    "GaussianMixture",
    "GaussianNB",
    "GaussianProcessClassifier",
    "GaussianProcessRegressor",
    "GridSearchCV",
    "HiddenMarkovModel",
    "KMeans",
    "KMedoids",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "KernelDensity",
    "KernelFeatures",
    "KernelNeighborsClassifier",
    "KernelPCA",
    "KernelRegression",
    "KernelRidge",
    "Lasso",
    "LatentDirichletAllocation",
    "LinearDiscriminantAnalysis",
    "LinearRegression",
    "LogisticRegression",
    "MLPClassifier",
    "MLPRegressor",
    "MixtureOfExperts",
    "Pipeline",
    "PolynomialFeatures",
    "ProbabilisticPCA",
    "QuadraticDiscriminantAnalysis",
    "RadialFeatures",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "Ridge",
    "StabilitySelection",
    "StandardScaler",
    "StateSpaceModel",
    "VariationalAutoencoder",
    "make_pipeline",
]


def __getattr__(name: str) -> ModuleType:
    """Import a submodule on first use, so that ``mlcore.metrics`` needs no import of its own."""
    if not (name.isidentifier() and find_spec(f"{__name__}.{name}")):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
