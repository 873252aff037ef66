"""Topic models: latent Dirichlet allocation, by collapsed Gibbs sampling or variational inference.

There are N documents, V words in the vocabulary and K topics. ``X[i, v]`` counts word v in
document i. The symmetric Dirichlet priors have the parameters ``alpha``, for the topic proportions
of a document, and ``eta``, for the word probabilities of a topic.
"""

__lazy_modules__ = ["mlcore.topics.updates"]

from . import gibbs, mean_field
from .corpus import completion_perplexity, sample_corpus, split_tokens
from .estimator import LatentDirichletAllocation
from .updates import compute_topic_weights, resample_topics, update_document, update_documents

__all__ = [
    "LatentDirichletAllocation",
    "completion_perplexity",
    "compute_topic_weights",
    "gibbs",
    "mean_field",
    "resample_topics",
    "sample_corpus",
    "split_tokens",
    "update_document",
    "update_documents",
]
