"""Expand a column of text into one column of counts for each word."""

from dataclasses import replace

import numpy as np

from .table import Dataset


def count_words(dataset: Dataset, column: str) -> Dataset:
    """Replace ``column``, which holds words separated by spaces, by the count of each word.

    The words, in alphabetical order, become the features.
    """
    documents = [text.split() for text in dataset[column].tolist()]
    words, word_indices = np.unique(np.concatenate(documents), return_inverse=True)
    document_indices = np.repeat(np.arange(len(documents)), list(map(len, documents)))
    counts = np.zeros((len(words), len(documents)), np.int64)
    np.add.at(counts, (word_indices, document_indices), 1)
    vocabulary = tuple(words.tolist())
    columns = {name: values for name, values in dataset.columns.items() if name != column}
    columns |= dict(zip(vocabulary, counts, strict=True))
    units = {name: dataset.units.get(name, "") for name in columns}
    return replace(dataset, columns=columns, units=units, feature_names=vocabulary)
