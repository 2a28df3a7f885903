"""What several files of hw4 use."""

from gradkit.authoring import Steps

SIZE_1 = "sizes of 1, and equal sizes"
MAGNITUDES = "small and large values"

# The shapes in a list of parameters
ONE, LAYER, NETWORK = [(2,)], [(2, 3), (2,)], [(4, 2), (4,), (3, 4), (3,)]
AWKWARD = [[(1,)], [(1, 1), (1,)], [(3, 3), (3,), (3, 3), (3,)], [(2, 1, 3), (1, 2)]]


def arrays(r, shapes, scale=1):
    return [scale * r.signed(0.2, 2, *shape) for shape in shapes]


def optimiser_checks(make, *settings):
    """The checks of a `step` method. `make(r, m, params, **settings)` gives the optimiser.

    Each of `settings` is a dict of unusual ones.
    """

    def descend(r, m, shapes, scales, **settings):
        """One step for each scale of gradient."""
        params, results = arrays(r, shapes), []
        optimiser = make(r, m, params, **settings)
        for scale in scales:
            params = optimiser.step(params, arrays(r, shapes, scale))
            results.append(params)
        return results[-3:]

    def new_rates(r, m, shapes):
        optimiser, results = make(r, m, arrays(r, shapes)), []
        for _ in range(3):
            results.append(optimiser.step(arrays(r, shapes), arrays(r, shapes)))
            optimiser.lr = r.number(0.5, 0.9)
        return results

    return [
        Steps("first steps", descend, [(ONE, [1]), (ONE, [1, 1]), (LAYER, [1, 1])], points=3),
        Steps("many steps", descend, [(NETWORK, [1] * 4), (ONE, [1] * 15)], points=2),
        Steps(SIZE_1, descend, [(shapes, [1, 1]) for shapes in AWKWARD]),
        Steps(
            MAGNITUDES,
            descend,
            [(LAYER, scales) for scales in ([0, 1, 0], [1e-8, 1e-8], [1e-4, 1e-4], [1e6, 1])],
        ),
        Steps(
            "a new rate and new parameters",
            new_rates,
            [ONE, LAYER],
            hint="Each step starts from the params that it is given, and uses the present lr.",
        ),
        Steps(
            "other settings", descend, [dict(shapes=LAYER, scales=[1, 1], **s) for s in settings]
        ),
    ]


def layers_of(r, m, plan):
    """`plan` is the input's width, and then "relu", "norm" or a dense layer's width for each."""
    layers, width = [], plan[0]
    for kind in plan[1:]:
        if kind == "relu":
            layers.append(m.ReLU())
        elif kind == "norm":
            layers.append(m.BatchNorm(width, eps=0.1))
        else:
            layers.append(m.Dense(r.signed(0.3, 1, kind, width), r.signed(0.1, 0.5, kind)))
            width = kind
    return layers
