import numpy as np
import pytest

from graphqa.store.arrays import contains, distinct, locate, spans, without


@pytest.mark.parametrize("asked", [10, 5000])
@pytest.mark.parametrize("gaps", [1, 3, 1000])
def test_sets_of_any_size_and_density_agree_with_those_of_python(asked, gaps):
    chance = np.random.default_rng(0)
    ordered = (700 + chance.integers(1, gaps + 1, 3000).cumsum()).astype(np.int32)
    values = np.append(chance.choice(ordered, asked), chance.integers(0, 20_000, asked))
    values, members = values.astype(np.int32), set(ordered.tolist())
    found = contains(ordered, values)
    assert found.tolist() == [value in members for value in values.tolist()]
    assert ordered[locate(ordered, values)[found]].tolist() == values[found].tolist()
    assert without(ordered, values[found]).tolist() == sorted(members - set(values.tolist()))
    for run in (values, np.sort(values), ordered):
        assert distinct(run).tolist() == sorted(set(run.tolist()))


@pytest.mark.parametrize("sizes", [[1] * 2000, [0, 2] * 1000])
def test_spans_lay_ranges_end_to_end(sizes):
    starts = range(6000, 0, -3)
    wanted = [
        n for start, size in zip(starts, sizes, strict=True) for n in range(start, start + size)
    ]
    assert spans(np.array(starts), np.array(sizes)).tolist() == wanted
