"""Small real data sets that ship with the package. Nothing is downloaded.

Each loader returns a new :class:`Dataset`, with features ``X`` and target ``y``. The data keep
their own credit and licence, which printing the data set shows.
"""

import numpy as np

from .table import Dataset, csv_path, read_dataset
from .text import count_words

__all__ = [
    "Dataset",
    "csv_path",
    "load_air_quality",
    "load_baseball",
    "load_breast_cancer",
    "load_bundesliga",
    "load_challenger",
    "load_co2",
    "load_coal",
    "load_concrete",
    "load_credit",
    "load_diabetes",
    "load_digits",
    "load_doctor_visits",
    "load_earthquakes",
    "load_eight_schools",
    "load_faithful",
    "load_fashion",
    "load_iris",
    "load_law_schools",
    "load_motorcycle",
    "load_newcomb",
    "load_nile",
    "load_nmes",
    "load_penguins",
    "load_promoters",
    "load_prostate",
    "load_radon",
    "load_spam",
    "load_state_of_the_union",
    "load_wine",
]


def load_penguins(drop_unmeasured: bool = True) -> Dataset:
    """Return the Palmer penguins: X of shape (342, 4), and the species.

    Parameters
    ----------
    drop_unmeasured : bool, default True
        Leave out the two of the 344 birds that have no measurements.

    Examples
    --------
    >>> penguins = load_penguins()
    >>> penguins.X.shape, penguins.label("body_mass")
    ((342, 4), 'body mass (g)')
    """
    penguins = read_dataset("penguins")
    return penguins.rows(np.isfinite(penguins.X.sum(axis=1))) if drop_unmeasured else penguins


def load_iris() -> Dataset:
    """Return Fisher's irises: X of shape (150, 4), and the species."""
    return read_dataset("iris")


def load_wine() -> Dataset:
    """Return the Italian wines: X of shape (178, 13), and the cultivar."""
    return read_dataset("wine")


def load_digits() -> Dataset:
    """Return the handwritten digits: X of shape (1797, 64), row after row, and the digit."""
    return read_dataset("digits")


def load_fashion() -> Dataset:
    """Return 3,000 Fashion-MNIST images: X of shape (3000, 784), row after row, and the garment.

    The ten kinds take turns, so the first 10 n rows hold n images of each.
    """
    return read_dataset("fashion")


def load_motorcycle() -> Dataset:
    """Return the motorcycle crash: the times X, of shape (133, 1), and the acceleration."""
    return read_dataset("motorcycle")


def load_prostate() -> Dataset:
    """Return the prostate data: X of shape (97, 8), the log antigen level, and a column ``split``.

    The features are the logarithms of cancer volume (``lcavol``), prostate weight (``lweight``),
    benign hyperplasia (``lbph``) and capsular penetration (``lcp``); ``age``; whether the seminal
    vesicles are invaded (``svi``); the Gleason score; and the percentage of Gleason grades 4 or 5.
    """
    return read_dataset("prostate")


def load_faithful() -> Dataset:
    """Return 272 eruptions of Old Faithful: X holds the duration and the wait for the next."""
    return read_dataset("faithful")


def load_newcomb() -> Dataset:
    """Return Newcomb's 66 timings of light, in the column ``time``. Two are far too low."""
    return read_dataset("newcomb")


def load_coal() -> Dataset:
    """Return the ``date`` of each of 191 coal-mine explosions, as a fractional year."""
    return read_dataset("coal")


def load_baseball() -> Dataset:
    """Return 18 players' ``hits`` in 45 ``at_bats``, and as y their later batting average."""
    return read_dataset("baseball")


def load_law_schools() -> Dataset:
    """Return 82 law schools: X holds ``lsat`` and ``gpa``, and ``sampled`` is 1 for 15 of them."""
    return read_dataset("law_schools")


def load_spam() -> Dataset:
    """Return 4,601 emails: X of shape (4601, 57), and the label "spam" or "ham"."""
    return read_dataset("spam")


def load_breast_cancer() -> Dataset:
    """Return the breast masses: X of shape (569, 30), and "benign" or "malignant"."""
    return read_dataset("breast_cancer")


def load_earthquakes() -> Dataset:
    """Return the years 1900 to 2006 as X, of shape (107, 1), and each one's major earthquakes."""
    return read_dataset("earthquakes")


def load_challenger() -> Dataset:
    """Return 23 launch temperatures as X, and how many of the six ``rings`` were damaged."""
    return read_dataset("challenger")


def load_air_quality() -> Dataset:
    """Return 153 days of ozone, sunlight, wind and temperature as X, with NaN where missing."""
    return read_dataset("air_quality")


def load_concrete() -> Dataset:
    """Return the concrete mixtures: X of shape (1030, 8), and the strength."""
    return read_dataset("concrete")


def load_doctor_visits() -> Dataset:
    """Return the RAND experiment: X of shape (20190, 9), and the number of visits ``mdvis``.

    The plan is described by the log coinsurance rate (``lncoins``), an individual deductible
    (``idp``), the log incentive payment (``lpi``) and the log spending cap (``fmde``). Health is
    described by a physical limitation (``physlm``), chronic diseases (``disea``), and whether it
    was rated good, fair or poor (``hlthg``, ``hlthf``, ``hlthp``) rather than excellent.
    """
    return read_dataset("doctor_visits")


def load_nmes() -> Dataset:
    """Return the NMES1988 survey of people over 65: X of shape (4406, 7), and their ``visits``.

    The features are the numbers of ``hospital`` stays and ``chronic`` conditions, the years of
    ``school``, and indicators of ``poor_health`` and ``excellent_health`` (self-rated, against
    average), of being ``male``, and of private ``insurance``.
    """
    return read_dataset("nmes")


def load_diabetes() -> Dataset:
    """Return the diabetes patients: X of shape (442, 10) in raw units, and the progression."""
    return read_dataset("diabetes")


def load_co2() -> Dataset:
    """Return 521 months at Mauna Loa: the times X, of shape (521, 1), and the carbon dioxide."""
    return read_dataset("co2")


def load_credit() -> Dataset:
    """Return 4,454 loans: X of shape (4454, 9), with NaN where missing, and "good" or "bad".

    ``Home``, ``Marital``, ``Records`` and ``Job`` are columns of text, and are not part of X.
    """
    return read_dataset("credit")


def load_eight_schools() -> Dataset:
    """Return eight schools' estimated ``effect`` of coaching, and its ``standard_error``."""
    return read_dataset("eight_schools")


def load_radon() -> Dataset:
    """Return 919 homes in Minnesota: X holds ``floor`` and ``log_uranium``, and y the log radon.

    ``floor`` is 0 for a measurement in the basement and 1 for one on the ground floor.
    ``log_uranium`` describes the soil of the ``county``, which is an index from 0 to 84.
    """
    return read_dataset("radon")


def load_nile() -> Dataset:
    """Return the years 1871 to 1970 as X, of shape (100, 1), and the Nile's annual flow."""
    return read_dataset("nile")


def load_bundesliga() -> Dataset:
    """Return 612 football matches: each ``home_team`` and ``away_team``, and their goals as X.

    ``season`` is 2007 or 2008, the year in which it began, and ``round`` runs from 1 to 34.
    """
    return read_dataset("bundesliga")


def load_state_of_the_union() -> Dataset:
    """Return passages of State of the Union addresses: word counts X, of shape (1415, 1500).

    ``feature_names`` is the vocabulary. The columns ``year`` and ``president`` are not part of X.
    """
    return count_words(read_dataset("state_of_the_union"), "words")


def load_promoters() -> Dataset:
    """Return 106 DNA strings in the column ``sequence``, and as y whether each is a promoter."""
    return read_dataset("promoters")
