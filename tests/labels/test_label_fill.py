"""Properties of the outline fill, which need no ImageJ."""

from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nnunet_pancreas.imaging.labels.fill import fill

SHAPE = 9, 12


def rings_of(parts_of_a_pixel):
    """Outlines that cross themselves and leave the image. In halves of a pixel, many edges run through centres."""
    coordinates = st.integers(-3 * parts_of_a_pixel, 15 * parts_of_a_pixel).map(lambda n: Fraction(n, parts_of_a_pixel))
    return st.lists(st.lists(st.tuples(coordinates, coordinates), min_size=3, max_size=7), min_size=1, max_size=3)


def filled(rings):
    return fill([np.array(ring, float) for ring in rings], SHAPE)


def is_inside(x, y, rings):
    """Exact ray casting to the left. Right and bottom edges belong to the inside."""
    edges = [edge for ring in rings for edge in zip(ring, ring[1:] + ring[:1], strict=True)]
    crossings = [x0 + (y - y0) * (x1 - x0) / (y1 - y0) for (x0, y0), (x1, y1) in edges if (y0 < y) != (y1 < y)]
    return sum(crossing < x for crossing in crossings) % 2 == 1


@given(rings_of(2) | rings_of(16))
def test_each_pixel_agrees_with_exact_ray_casting(rings):
    half = Fraction(1, 2)
    expected = [is_inside(column + half, row + half, rings) for row, column in np.ndindex(SHAPE)]
    assert filled(rings).ravel().tolist() == expected


@given(rings_of(2), st.integers(1, 6))
def test_direction_and_first_point_do_not_matter(rings, start):
    assert np.array_equal(filled([(ring[start:] + ring[:start])[::-1] for ring in rings]), filled(rings))


@given(st.integers(0, 10_000))
def test_triangles_round_a_point_share_out_the_image(seed):
    centre = np.random.default_rng(seed).integers(1, 18, 2) / 2
    corners = np.array([[0, 0], [12, 0], [12, 9], [0, 9]])
    masks = [filled([[centre, corners[side - 1], corners[side]]]) for side in range(4)]
    assert (np.sum(masks, axis=0) == 1).all()
