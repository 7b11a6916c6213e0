"""The Bernoulli, binomial, Poisson, exponential, beta and uniform laws."""
