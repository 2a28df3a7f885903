"""What several files of optimisers use."""

ORDINARY = [(3, 2), (2, 4, 3)]
AWKWARD = [(1, 1), (3, 1, 2), (2, 2, 2, 2, 2)]


def layers(r, sizes, scale=1):
    """A list shaped like the parameters of a network with these widths."""
    arrays = []
    for d, k in zip(sizes, sizes[1:]):
        arrays += [r.normal(k, d, scale=scale), r.normal(k, scale=scale)]
    return arrays


def weights(r, sizes, decay=None):
    return layers(r, sizes), r.number(0.2, 0.9) if decay is None else decay
