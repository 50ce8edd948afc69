"""Pairing two sequences in order. SciPy's assignment solver ignores order."""

UNPAIRED = 9.0  # what a pair saves over leaving both out: a costlier one is not made


def cheapest_pairs(costs: dict[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The pairs (i, j), increasing in both, that save most in all. `costs` holds the possible ones."""
    Chain = tuple[float, tuple[int, int] | None]  # its saving, and its last pair
    nothing: Chain = (0.0, None)
    previous: dict[tuple[int, int], tuple[int, int] | None] = {}
    best = [nothing] * (max((j for _, j in costs), default=0) + 2)  # best[j] uses only columns before j
    # Within a row the columns run backwards, so that no chain takes two pairs from it.
    for i, j in sorted(costs, key=lambda pair: (pair[0], -pair[1])):
        saving, previous[i, j] = best[j]
        saving += UNPAIRED - costs[i, j]
        for later in range(j + 1, len(best)):
            if best[later][0] >= saving:
                break
            best[later] = saving, (i, j)
    pairs, last = [], best[-1][1]
    while last is not None:
        pairs.append(last)
        last = previous[last]
    return pairs[::-1]
