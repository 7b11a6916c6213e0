from derive import at, grad, hessian, jacobian


def smooth(letter, point):
    return letter.data.function(point)


def slope(letter, point):
    f = letter.data.function
    return at(jacobian(f.body, f.parameter), f.parameter, point).T


def curvature(letter, point, weights, *steps):
    f = letter.data.function
    scalar = weights.T * f.body
    for step in steps:
        scalar = step.T * grad(scalar, f.parameter)
    return at(hessian(scalar, f.parameter), f.parameter, point)
