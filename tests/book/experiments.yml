01-introduction:
  - ['X = sexed.select("bill_length", "bill_depth")', 'X = sexed.select("flipper_length", "body_mass")']
  - ['K = 4', 'K = 3']
02-probability:
  - ['long = flipper >= 200', 'long = flipper >= 190']
  - ['capacity = 45 * 40', 'capacity = 40 * 40']
03-distributions:
  - ['end_year = 1890', 'end_year = 1963']
  - ['dof = 4', 'dof = 2']
04-information-theory:
  - ['p_heads = 0.1', 'p_heads = 0.3']
  - ['centre = by_position[36]', 'centre = by_position[20]']
05-optimization:
  - ['penguins["flipper_length"]', 'penguins["bill_length"]']
  - ['== "Gentoo"', '== "Chinstrap"']
06-discrete-generative-models:
  - ['prior = Beta(2, 3)', 'prior = Beta(1, 1)']
  - ['first_ten = in_spam["free"]', 'first_ten = in_spam["technology"]']
07-gaussian-models:
  - ['== "Gentoo"', '== "Adelie"']
  - ['["bill_length", "bill_depth"]', '["bill_length", "flipper_length"]']
08-bayesian-statistics:
  - ['beta_posterior(flat, 1, 4)', 'beta_posterior(flat, 3, 12)']
  - ['flat = Beta(1, 1)', 'flat = Beta(2, 5)']
09-decision-theory:
  - ['[9, 0, 0.4]', '[30, 0, 0.4]']
  - ['("bill_length", "bill_depth")', '("flipper_length", "body_mass")']
10-frequentist-statistics:
  - ['schools.X[schools["sampled"] == 1]', 'schools.X[:30]']
  - ['sigma = 2', 'sigma = 0.5']
11-linear-regression:
  - ['basis = make_radial_features(12)', 'basis = make_radial_features(4)']
  - ['tau = 0.2', 'tau = 1.0']
12-logistic-regression:
  - ['(flights["damaged"] > 0)', '(flights["damaged"] > 1)']
  - ['tau = 3', 'tau = 1']
13-ml-map-bayes:
  - ['patient_count = 25', 'patient_count = 60']
  - ['tau2 = 0.05', 'tau2 = 0.01']
14-exponential-family:
  - ['quantity = "ozone"', 'quantity = "wind"']
  - ['"negative binomial": families.NegativeBinomial()', '"negative binomial": families.NegativeBinomial(0.1)']
15-bayesian-networks:
  - ['"smoke": 0.5', '"smoke": 0.2']
  - ['"body_mass", 4000', '"body_mass", 4500']
16-expectation-maximization:
  - ['rng = np.random.default_rng(0)', 'rng = np.random.default_rng(1)']
  - ['MixtureOfExperts(3,', 'MixtureOfExperts(2,']
17-hidden-markov-models:
  - ['np.array([13, 20, 30])', 'np.array([10, 20, 35])']
  - ['X[2:9]', 'X[40:47]']
18-continuous-hidden-variables:
  - ['== "Gentoo"', '== "Adelie"']
  - ['FactorAnalysis(3)', 'FactorAnalysis(2)']
19-sparse-linear-models:
  - ['penalty = 5.0', 'penalty = 1.0']
  - ['alpha=1 / 0.03, l1_ratio=1', 'alpha=10, l1_ratio=1']
20-kernel-methods:
  - ['rbf = RBF(0.15)', 'rbf = RBF(0.3)']
  - ['length = 3', 'length = 4']
21-support-vector-machines:
  - ['["bill_depth", "body_mass"]', '["bill_depth", "flipper_length"]']
  - ['C = 2.0', 'C = 0.5']
22-gaussian-processes:
  - ['forecast_start = 1992', 'forecast_start = 1985']
  - ['["bill_length", "flipper_length"]', '["bill_length", "bill_depth"]']
23-decision-trees:
  - ['ccp_alpha=0.01', 'ccp_alpha=0.02']
  - ['test_size=0.25', 'test_size=0.5']
24-multilayer-perceptrons:
  - ['hidden_layer_sizes=(64, 64)', 'hidden_layer_sizes=(16,)']
  - ['epochs=25', 'epochs=10']
25-convolutional-networks:
  - ['boot = images[9:10]', 'boot = images[8:9]']
  - ['channels=(8, 16)', 'channels=(4, 8)']
26-case-study:
  - ['cost_miss = 4', 'cost_miss = 10']
  - ['drop = []', 'drop = ["Income", "Records"]']
27-monte-carlo:
  - ['Exponential(1 / 8)', 'Exponential(1 / 15)']
  - ['b = 1.5', 'b = 2']
28-variational-inference:
  - ['DirichletPrior(1 / K, K)', 'DirichletPrior(10, K)']
  - ['BayesianGaussianMixture(10, random_state=0)', 'BayesianGaussianMixture(2, random_state=0)']
29-topic-models:
  - ['alpha, eta = 0.3, 0.4', 'alpha, eta = 1.0, 0.5']
  - ['model = models[10]', 'model = models[3]']
30-message-passing:
  - ['epsilon = 0.15', 'epsilon = 0.25']
  - ['get_results(2008)', 'get_results(2007)']
31-state-space-models:
  - ['transition_covariance=1500', 'transition_covariance=100']
  - ['T, K, D = 6, 3, 2', 'T, K, D = 8, 4, 2']
32-deep-generative-models:
  - ['d = 8', 'd = 4']
  - ['GaussianMixture(2,', 'GaussianMixture(3,']
