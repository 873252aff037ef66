corpus:
  definition: >-
    A collection of texts that are analysed together.
document:
  chapters: [29]
  definition: >-
    One text in a corpus, such as an article or a passage, treated as one observation.
stop word:
  definition: >-
    A word that is common in any text, such as "the", and is removed before the words are counted.
vocabulary:
  chapters: [6, 29]
  definition: >-
    The set of distinct words that a model of text counts.
token:
  chapters: [29]
  definition: >-
    One occurrence of a word in a document.
document-term matrix:
  definition: >-
    The matrix of word counts of a corpus, with a row for each document and a column for each word
    of the vocabulary.
topic:
  chapters: [29]
  definition: >-
    A probability distribution over the vocabulary, which is one component of a topic model.
topic proportions:
  definition: >-
    The probabilities with which the tokens of one document are assigned to each topic.
topic model:
  definition: >-
    A model of a corpus in which each document draws its words from its own mixture of shared
    topics.
mixed-membership model:
  definition: >-
    A model in which each group of observations has its own mixture weights over components that all
    the groups share.
topic assignment:
  definition: >-
    The latent variable that says which topic generated one token.
latent Dirichlet allocation:
  synonyms: [LDA]
  chapters: [29]
  definition: >-
    The topic model with Dirichlet priors on each document's topic proportions and on each topic's
    word probabilities.
symmetric Dirichlet distribution:
  definition: >-
    A Dirichlet distribution whose parameters are all equal. Values below one favour probability
    vectors that concentrate on a few outcomes.
probabilistic latent semantic analysis:
  synonyms: [PLSA]
  definition: >-
    The topic model whose topics and topic proportions are fitted by maximum likelihood, with no
    priors.
collapsed Gibbs sampling:
  definition: >-
    Gibbs sampling of some variables after the others have been integrated out exactly.
global parameter:
  chapters: [29]
  definition: >-
    A variational parameter of a latent variable that all the observations share, such as a topic.
local parameter:
  chapters: [29]
  definition: >-
    A variational parameter of a latent variable that belongs to one observation, such as a
    document's topic proportions.
folding in:
  chapters: [29]
  definition: >-
    The inference of a new document's topic proportions, with the topics held fixed.
document completion:
  definition: >-
    A way to evaluate a topic model, by inferring a test document's proportions from some of its
    tokens and predicting the others.
unigram model:
  definition: >-
    The model of text in which every token is an independent draw from one distribution over the
    vocabulary.
spectral initialisation:
  definition: >-
    The choice of starting values for an iterative fit from the leading singular vectors or
    eigenvectors of a matrix of the data.
topic coherence:
  definition: >-
    A measure of how often the most probable words of a topic occur in the same documents.
