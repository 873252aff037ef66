cost-sensitive classification:
  definition: >-
    Classification in which different kinds of mistake have different costs, and the aim is the
    least expected cost.
data cleaning:
  definition: >-
    The work of finding and correcting malformed or inconsistent values in a data set before
    modelling it.
numerical feature:
  definition: >-
    A feature whose values are quantities, so that their order and differences have meaning.
categorical feature:
  synonyms: [categorical variable]
  definition: >-
    A feature that takes one of a finite set of values, its levels, which are names and not
    quantities.
data snooping:
  definition: >-
    The use of the test set in making any modelling choice, which makes the test score optimistic.
preprocessing:
  definition: >-
    The steps that turn raw features into a model's input, such as imputation, scaling and encoding.
    Whatever they learn from data must be learned from the training set alone.
feature engineering:
  definition: >-
    The construction of new features from the raw ones, using knowledge of the problem.
informative missingness:
  definition: >-
    The situation in which the fact that a value is missing helps to predict the target.
missing indicator:
  definition: >-
    A feature that is 1 where another feature was missing, and 0 elsewhere.
robust scaling:
  definition: >-
    The centring and scaling of a feature by statistics that outliers hardly affect, such as its
    median and a median distance from it.
arsinh transform:
  definition: >-
    The inverse hyperbolic sine, used to shorten the tails of a feature. It is linear near zero and
    logarithmic far from it, and accepts zero and negative values.
ordinal encoding:
  definition: >-
    The replacement of the levels of a categorical feature by consecutive integers, which imposes an
    order on them.
dummy variable:
  definition: >-
    A feature that is 1 for one level of a categorical feature and 0 for the others: one column of a
    one-hot encoding.
target encoding:
  definition: >-
    The replacement of each level of a categorical feature by the mean target of the training
    examples with that level.
evaluation metric:
  definition: >-
    The score by which models are compared on held-out data, which need not be the loss that they
    were trained on.
baseline:
  chapters: [26]
  definition: >-
    A simple method, such as predicting the same for every example, that a useful model must beat.
nested cross-validation:
  definition: >-
    Cross-validation of a whole procedure that chooses its hyperparameters by an inner
    cross-validation, so that no example scores a choice that it influenced.
out-of-fold prediction:
  definition: >-
    The prediction for an example, in cross-validation, by the model that was fitted without its
    fold.
paired comparison:
  definition: >-
    A comparison of two methods through the differences of their scores on the same examples or
    folds, which cancels the variation that they share.
corrected standard error:
  definition: >-
    A standard error for the mean of cross-validation scores, widened for an assumed correlation
    between the folds. It is due to Nadeau and Bengio.
paired t-test:
  definition: >-
    A test of whether paired differences have mean zero, which compares their average divided by its
    standard error with Student's t distribution.
one-standard-error rule:
  definition: >-
    The rule of choosing the simplest model whose cross-validation score is within one standard
    error of the best.
multiple comparisons:
  definition: >-
    The problem that among many tests or confidence intervals, some are likely to be wrong by chance
    alone.
regret:
  chapters: [26]
  definition: >-
    The expected cost of an action minus that of the best action.
expected calibration error:
  synonyms: [ECE]
  definition: >-
    The mean absolute difference between a forecast probability and the proportion of positives
    among the cases given that forecast. It is usually estimated in bins.
sensitivity analysis:
  definition: >-
    The variation of an assumption, to see how much the conclusions depend on it.
data leakage:
  synonyms: [leakage]
  definition: >-
    The use, in fitting or evaluating a model, of information that will not be available when it
    must predict. It makes the model look better than it is.
distribution shift:
  synonyms: [dataset shift]
  definition: >-
    A difference between the distribution of the data that a model learned from and that of the data
    on which it is used.
covariate shift:
  definition: >-
    A distribution shift that changes the distribution of the features, and not that of the target
    given the features.
concept drift:
  definition: >-
    A change over time in the distribution of the target given the features.
importance weighting:
  definition: >-
    The estimation of a mean under one distribution from examples drawn from another, by weighting
    each with the ratio of the two densities.
protected attribute:
  definition: >-
    A personal characteristic, such as age or sex, on which a decision should not discriminate.
proxy variable:
  definition: >-
    A feature that carries much of the information in another variable, which may itself be absent
    from the model.
demographic parity:
  definition: >-
    The fairness criterion that a classifier predict positive equally often in every group.
equalised odds:
  definition: >-
    The fairness criterion that a classifier have the same false positive rate, and the same false
    negative rate, in every group.
ablation study:
  definition: >-
    An experiment that removes one feature or component of a model at a time, to measure its
    contribution.
Mann–Whitney test:
  synonyms: [Wilcoxon rank-sum test]
  definition: >-
    A test of whether the values of one class tend to exceed those of another, which uses only their
    ranks. Its statistic is equivalent to the area under the ROC curve.
Bonferroni correction:
  definition: >-
    A way to limit the chance of any false alarm among $m$ tests to $\alpha$, by making each test at
    the level $\alpha/m$. It holds however the tests depend on each other.
design effect:
  definition: >-
    The factor by which dependence among observations, such as that within clusters, multiplies the
    variance of their sum or mean.
