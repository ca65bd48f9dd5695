def cubic(proba, weights):
    return (weights[:, None, None] * proba**3).sum(axis=0)


def sharp(training):
    return training.accuracy**8
