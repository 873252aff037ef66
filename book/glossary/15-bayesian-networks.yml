probabilistic graphical model:
  synonyms: [graphical model]
  definition: >-
    A joint distribution together with a graph whose nodes are its variables, and whose missing edges assert conditional independences.
Bayesian network:
  synonyms: [directed graphical model, belief network]
  definition: >-
    A directed acyclic graph together with a joint distribution that is a product of one factor for each variable, its distribution given its parents.
directed acyclic graph:
  synonyms: [DAG]
  definition: >-
    A graph whose edges have directions, and in which following them never leads back to the starting node.
topological order:
  definition: >-
    An ordering of the nodes of a directed acyclic graph in which every parent comes before its children.
conditional probability table:
  synonyms: [CPT]
  definition: >-
    A table that gives the distribution of a discrete variable for each combination of its parents' states.
local Markov property:
  definition: >-
    The property that each variable of a Bayesian network is independent, given its parents, of all the others that are not its descendants. It is
    equivalent to factorisation over the graph.
plate notation:
  definition: >-
    A shorthand for graphical models in which a box stands for a number of copies of the nodes inside it.
collider:
  synonyms: [v-structure]
  definition: >-
    A node at which two edges of a path meet head to head. It blocks the path unless it or one of its descendants is observed.
d-separation:
  definition: >-
    The criterion that reads conditional independence from a Bayesian network. Two sets of variables are d-separated if every path between them is
    blocked, either by an observed node that is not a collider, or by a collider that is unobserved and has no observed descendant.
Bayes ball algorithm:
  definition: >-
    A graph search that finds all the variables d-connected to a given set, in time proportional to the size of the graph.
Markov blanket:
  definition: >-
    The parents of a variable in a Bayesian network, its children, and their other parents. Given these, it is independent of all the rest.
I-map:
  definition: >-
    A graph all of whose d-separations are conditional independences of a given distribution. If the distribution has no others, the graph is a
    perfect map of it, and the distribution is faithful to the graph.
Markov equivalent:
  synonyms: [Markov equivalence]
  definition: >-
    The relation between two directed acyclic graphs that assert the same conditional independences. It holds exactly when they have the same
    skeleton and the same immoralities.
immorality:
  definition: >-
    Two parents of a common child that have no edge between them.
moral graph:
  definition: >-
    The undirected graph made from a directed acyclic graph by joining every two parents of a common child and dropping the directions of the edges.
evidence (Bayesian network):
  chapters: [15, 30]
  definition: >-
    The values of the variables that have been observed, on which a query is conditioned.
factor (graphical model):
  chapters: [15, 30]
  definition: >-
    A table of non-negative numbers over some of a model's variables, which need not sum to one. It is also called a potential.
variable elimination:
  synonyms: [bucket elimination]
  definition: >-
    A method of exact inference that sums out the nuisance variables one at a time, multiplying only the factors that mention each.
explaining away:
  definition: >-
    The fall in the probability of one cause of an observed effect when another cause is confirmed, although the two were independent beforehand.
treewidth:
  definition: >-
    One less than the number of variables in the largest product that variable elimination forms on a graph, under the best elimination order. The
    cost of elimination is exponential in it.
NP-hard:
  definition: >-
    The description of a problem for which a polynomial-time algorithm would give one for every problem whose solutions can be checked in polynomial
    time. No such algorithm is known.
ancestral sampling:
  synonyms: [forward sampling]
  definition: >-
    A method of drawing from a Bayesian network one variable at a time, parents before children.
likelihood weighting:
  definition: >-
    The form of importance sampling for a Bayesian network that fixes the observed variables, draws the others ancestrally, and weights each draw by
    the probability of the observed values given their parents.
structure learning:
  definition: >-
    The task of choosing the graph of a graphical model from data.
expected count:
  chapters: [15, 16, 17]
  definition: >-
    The posterior expectation of the number of observations that fall in one cell of a table, when some values are missing or hidden. EM uses it in
    place of the true count.
complete-case analysis:
  definition: >-
    The practice of fitting a model to only those observations that have no missing value.
intervention:
  chapters: [15]
  definition: >-
    The act of forcing a variable in a causal model to take a value, which deletes the edges into it. Unlike observing the variable, it says nothing
    about the variable's causes.
noisy-OR:
  definition: >-
    A conditional distribution for a binary effect, in which each cause that is present produces the effect independently with its own probability.
