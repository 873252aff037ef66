generative model:
  chapters: [32]
  definition: >-
    A probability distribution over observations from which new ones can be drawn.
deep generative model:
  definition: >-
    A generative model whose distribution is defined by a neural network.
decoder:
  chapters: [32]
  definition: >-
    The network of an autoencoder that maps a latent vector to an observation, or to the parameters
    of its distribution.
encoder:
  synonyms: [inference network]
  chapters: [32]
  definition: >-
    The network of an autoencoder that maps an observation to a code, or to the parameters of an
    approximate posterior over codes.
amortised inference:
  definition: >-
    Variational inference in which one learned function maps every observation to the parameters of
    its approximate posterior.
variational autoencoder:
  synonyms: [VAE]
  definition: >-
    A latent variable model with a neural network as its decoder, trained together with an encoder
    by maximising the evidence lower bound.
amortisation gap:
  definition: >-
    The amount by which an encoder's evidence lower bound falls short of that of the best
    distribution in the same family.
autoencoder:
  chapters: [32]
  definition: >-
    A pair of networks, an encoder and a decoder, trained to reproduce an observation from a code.
importance-weighted bound:
  synonyms: [IWAE bound]
  definition: >-
    The expected logarithm of an importance sampling estimate of the likelihood. It equals the
    evidence lower bound for one draw, and never decreases with more draws.
diffusion model:
  definition: >-
    A generative model that learns to reverse, in many small steps, a fixed process that turns
    observations into noise.
forward process:
  chapters: [32]
  definition: >-
    The fixed Markov chain of a diffusion model, which repeatedly shrinks its state and adds
    Gaussian noise.
reverse process:
  chapters: [32]
  definition: >-
    The learned Markov chain of a diffusion model, which starts from Gaussian noise and ends at an
    observation.
noise schedule:
  definition: >-
    The sequence of noise variances in the steps of a diffusion model's forward process.
cosine schedule:
  chapters: [32]
  definition: >-
    The noise schedule in which the signal's share of the variance is the squared cosine of an angle
    that grows in equal steps.
denoising diffusion probabilistic model:
  synonyms: [DDPM]
  definition: >-
    A diffusion model with Gaussian forward and reverse steps, whose network is trained to predict
    the noise in a state.
hierarchical VAE:
  definition: >-
    A variational autoencoder with several layers of latent variables, each generated from the one
    above.
noise prediction:
  definition: >-
    The regression by which a diffusion model is trained: given a noisy observation and the noise
    level, estimate the noise that was added.
score (density):
  chapters: []
  definition: >-
    The gradient of a log density with respect to the point at which it is evaluated.
Tweedie's formula:
  definition: >-
    The identity that gives the posterior mean of a signal in Gaussian noise as the noisy value plus
    the noise variance times the score of the noisy distribution.
denoising score matching:
  definition: >-
    A method of estimating the score of a noisy distribution by training a function to predict the
    noise under squared error.
score-based model:
  definition: >-
    A generative model that learns the scores of noisy versions of the data's distribution, and
    follows them to draw samples.
velocity (diffusion):
  chapters: [32]
  definition: >-
    A combination of the noise and the signal that a diffusion model's network may predict in place
    of the noise. For standardised data it has variance 1 at every step.
classifier two-sample test:
  definition: >-
    A comparison of two samples by how accurately a classifier can tell from which one an
    observation came. For equally large samples of one distribution the accuracy is about one half.
posterior collapse:
  definition: >-
    The failure of a variational autoencoder in which the encoder returns the prior for every
    observation, and the decoder ignores the latent variables.
KL annealing:
  synonyms: [KL warm-up]
  definition: >-
    The practice of raising the weight of a variational autoencoder's KL term from near zero to one
    early in training, to avoid posterior collapse.
memorisation:
  chapters: [32]
  definition: >-
    The form of overfitting in which a generative model reproduces its training observations.
