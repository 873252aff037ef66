format: jb-book
root: book/index
parts:
  - caption: Foundations
    chapters:
      - file: book/01-introduction
      - file: book/02-probability
      - file: book/03-distributions
      - file: book/04-information-theory
      - file: book/05-optimization
  - caption: Estimation and decisions
    chapters:
      - file: book/06-discrete-generative-models
      - file: book/07-gaussian-models
      - file: book/08-bayesian-statistics
      - file: book/09-decision-theory
      - file: book/10-frequentist-statistics
  - caption: Linear models
    chapters:
      - file: book/11-linear-regression
      - file: book/12-logistic-regression
      - file: book/13-ml-map-bayes
      - file: book/14-exponential-family
  - caption: Hidden structure
    chapters:
      - file: book/15-bayesian-networks
      - file: book/16-expectation-maximization
      - file: book/17-hidden-markov-models
      - file: book/18-continuous-hidden-variables
  - caption: Sparsity and kernels
    chapters:
      - file: book/19-sparse-linear-models
      - file: book/20-kernel-methods
      - file: book/21-support-vector-machines
      - file: book/22-gaussian-processes
  - caption: Trees and networks
    chapters:
      - file: book/23-decision-trees
      - file: book/24-multilayer-perceptrons
      - file: book/25-convolutional-networks
  - caption: Practice
    chapters:
      - file: book/26-case-study
  - caption: Approximate inference
    chapters:
      - file: book/27-monte-carlo
      - file: book/28-variational-inference
      - file: book/29-topic-models
      - file: book/30-message-passing
      - file: book/31-state-space-models
      - file: book/32-deep-generative-models
  - caption: Appendix
    chapters:
      - file: book/appendix/linear-algebra
      - file: book/appendix/notation
      - file: book/appendix/glossary
      - file: book/appendix/subjects
      - file: book/appendix/results
      - file: book/appendix/instructors
      - file: book/appendix/course-materials
      - file: book/appendix/sources
      - file: book/appendix/running
      - file: book/appendix/library
      - file: book/appendix/verified
      - file: book/appendix/data
      - file: book/appendix/speed
      - file: book/appendix/bibliography
      - file: book/reference/index
        sections:
          - glob: book/reference/mlcore*
