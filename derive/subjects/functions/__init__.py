"""The logistic function, tanh and softmax, functions taken at each entry, and functions of several arguments."""
