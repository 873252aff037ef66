potential function:
  definition: >-
    A non-negative function of a few of a model's variables, which scores how well their values go
    together. An undirected model is the normalised product of its potential functions.
scope:
  chapters: [30]
  definition: >-
    The set of variables on which a factor depends.
clique:
  definition: >-
    A set of nodes in an undirected graph that are all joined to each other.
Markov random field:
  synonyms: [MRF, undirected graphical model]
  definition: >-
    A distribution that is a normalised product of non-negative functions, each over a clique of an
    undirected graph.
factor graph:
  definition: >-
    A graph of a product of factors, with a node for each variable, a node for each factor, and an
    edge wherever a factor depends on a variable.
global Markov property:
  definition: >-
    The conditional independence of two sets of variables in a Markov random field, given any set
    that every path between them passes through.
Hammersley-Clifford theorem:
  definition: >-
    The theorem that a strictly positive distribution with the conditional independences of an
    undirected graph is a product of potential functions on its cliques.
message:
  chapters: [30]
  definition: >-
    A function of one variable that is sent along an edge of a factor graph. On a tree it is the
    product of the factors on the sender's side, summed over the other variables on that side.
belief propagation:
  synonyms: [sum-product algorithm, BP]
  definition: >-
    An algorithm that finds the marginals of all the variables of a tree by passing messages along
    its edges, once in each direction.
belief:
  chapters: [30]
  definition: >-
    The normalised product of the messages into a variable. It is the variable's marginal on a tree,
    and an approximation to it otherwise.
max-product algorithm:
  synonyms: [max-sum]
  definition: >-
    Belief propagation with a maximum in place of each sum, which finds a most probable assignment
    of all the variables of a tree. The Viterbi algorithm is its special case for a chain.
max-marginal:
  definition: >-
    The highest probability, up to a constant, of any complete assignment in which one variable has
    a given state.
Ising model:
  definition: >-
    A Markov random field of variables that are $\pm 1$, whose log-probability has a term for each
    variable and a term for the product of each pair of neighbours.
coupling:
  chapters: [30]
  definition: >-
    The coefficient of the product of two neighbours in an Ising model. A positive coupling favours
    agreement.
external field:
  definition: >-
    The coefficient of a single variable in an Ising model. In image denoising it is half the
    log-likelihood ratio of the observed pixel.
local field:
  chapters: [30]
  definition: >-
    The external field at a variable of an Ising model, plus the coupling times the sum of its
    neighbours. It is half the log-odds of the variable given all the others.
loopy belief propagation:
  definition: >-
    The approximate inference method that repeats the updates of belief propagation on a graph with
    cycles until the messages stop changing.
Bethe approximation:
  definition: >-
    The estimate of a log-partition function from the messages of loopy belief propagation, by the
    formula that is exact on a tree.
junction tree algorithm:
  definition: >-
    A method of exact inference that merges variables until the graph is a tree, and then passes
    messages. Its cost is exponential in the treewidth.
expectation propagation:
  synonyms: [EP]
  definition: >-
    An approximate inference method that replaces each factor by a simple function, and refines each
    in turn by matching moments in the context of all the others.
site:
  chapters: [30]
  definition: >-
    The simple function, usually Gaussian, that stands for one factor in expectation propagation.
cavity distribution:
  definition: >-
    The approximate posterior of expectation propagation with the site of one factor divided out.
tilted distribution:
  definition: >-
    The normalised product of a cavity distribution and the exact factor that it leaves out.
truncated Gaussian:
  definition: >-
    The distribution of a Gaussian variable, given that it lies in an interval.
inverse Mills ratio:
  definition: >-
    The standard Gaussian density divided by its cumulative distribution function. It is the amount
    by which the mean of $\mathcal{N}(z, 1)$ rises when the variable is known to be positive.
TrueSkill:
  definition: >-
    A rating system in which each player has a Gaussian belief about a skill, which the results of
    games update by expectation propagation.
frustrated model:
  synonyms: [frustrated]
  chapters: [30]
  definition: >-
    A model in which no assignment satisfies the preferences of all the factors at once.
damping (message passing):
  chapters: [30]
  definition: >-
    The replacement of each new message by a weighted average of it and the old one, to stop an
    iteration from oscillating. It changes no fixed point.
cutset conditioning:
  definition: >-
    A method of exact inference that fixes enough variables to cut every cycle, solves the resulting
    tree for each of their values, and combines the answers.
assumed density filtering:
  synonyms: [ADF]
  definition: >-
    An approximate inference method that takes the factors one at a time, and matches moments after
    each. It is the first sweep of expectation propagation.
