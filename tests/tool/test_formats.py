import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chiffres.base.formats import FormatError, default_format, display, inline_format
from chiffres.kernel.recording import scalar

finite = st.floats(allow_nan=False, allow_infinity=False)
decimals = st.integers(0, 6)


def read_back(text):
    return Fraction(re.sub(r"[^\d,-]", "", text.replace("−", "-")).replace(",", "."))


@pytest.mark.parametrize(
    ("value", "spec", "french", "english"),
    [
        (22039 / 27632, "pct2", "79,76_%", "79.76%"),
        (0.8861, "dec3", "0,886", "0.886"),
        (110527, "int", "110_527", "110,527"),
        (1234.5, "eur2", "1_234,50_€", "€1,234.50"),
        (1234.8, "usd2", "1_234,80_$US", "$1,234.80"),
        (1234.8, "chf0", "1_235_CHF", "CHF_1,235"),
        (0.002105, "sig3", "0,00211", "0.00211"),
        (-34_567_876, "sig2", "−35_000_000", "−35,000,000"),
        (0.0996, "sig2", "0,10", "0.10"),
        (2, "sig3", "2,00", "2.00"),
        (1.26e-9, "sig2", "1,3_×_10⁻⁹", "1.3_×_10⁻⁹"),
        ("2020-03-09", "date", "9 mars 2020", "March 9, 2020"),
        ("2020-03-09 14:30:00", "month", "mars 2020", "March 2020"),
        (-3, "eur0", "−3_€", "−€3"),
        (0.002, "pts2", "0,20\xa0point", "0.20\xa0points"),
        (0.025, "+pts1", "+2,5\xa0points", "+2.5\xa0points"),
        (2 / 15, "frac", "2/15", "2/15"),
        (1.46e9, "sci2", "1,46_×_10⁹", "1.46_×_10⁹"),
        (2016, "plain", "2016", "2016"),
        (6.5, "auto", "6,5", "6.5"),
        (0.125, "dec2", "0,13", "0.13"),
        (2.675, "dec2", "2,68", "2.68"),
        (-0.0, "dec1", "0,0", "0.0"),
        (-0.004, "+dec2!", "0,00", "0.00"),
        (-0.004, "+dec2", "−0,004", "−0.004"),
        (2e-52, "dec3", "2_×_10⁻⁵²", "2_×_10⁻⁵²"),
        (0.99999, "pct1", "99,999_%", "99.999%"),
        (0.99999, "pct1!", "100,0_%", "100.0%"),
        (2e-52, "p3", "<\xa00,001", "<\xa00.001"),
        (0.0321, "p3", "0,032", "0.032"),
        (0.0321, "=p3", "=\xa00,032", "=\xa00.032"),
        (0.9999, "=p2", ">\xa00,99", ">\xa00.99"),
        (26366.84, "auto", "26_366,84", "26,366.84"),
        (26366840.87142857, "auto", "26_366_840,87", "26,366,840.87"),
        (0.99999999, "auto", "0,99999999", "0.99999999"),
        (True, "auto", "vrai", "true"),
        (10**30 + 1, "plain", "1" + "0" * 29 + "1", "1" + "0" * 29 + "1"),
    ],
)
def test_a_value_is_displayed_as_its_language_writes_it(value, spec, french, english):
    assert display(value, spec, "fr") == french.replace("_", "\u202f")
    assert display(value, spec, "en") == english.replace("_", "\u202f")


@given(finite, decimals, st.sampled_from([("dec", 1), ("eur", 1), ("pct", 100), ("pts", 100)]))
def test_a_display_is_within_half_a_unit_of_the_value(value, places, kind):
    text = display(value, f"{kind[0]}{places}!", "fr")
    assert abs(read_back(text) - Fraction(str(value)) * kind[1]) <= Fraction(1, 2 * 10**places)
    assert len(re.sub(r"\D", "", text.partition(",")[2])) == places


@given(st.floats(-1e-9, 1e-9), decimals)
def test_what_rounds_to_zero_has_no_sign(value, places):
    assert display(value, f"+dec{places}!", "fr")[0] == "0"


@given(finite, st.sampled_from(["auto", "sci2", "dec0", "dec3", "pct1", "eur2", "pts0"]))
def test_large_and_tiny_values_never_read_as_zero(value, spec):
    assert bool(re.search("[1-9]", display(value, spec, "fr"))) == (value != 0)


@given(st.fractions(0, 5, max_denominator=1000))
def test_a_recorded_fraction_comes_back_exactly(fraction):
    assert display(scalar(fraction), "frac", "fr") == str(fraction)


@pytest.mark.parametrize("tie", [0.125, 10_546.875])
def test_noise_in_the_last_bits_does_not_decide_a_tie(tie):
    assert display(scalar(tie * (1 - 1e-15)), "dec2", "fr") == display(tie, "dec2", "fr")


@pytest.mark.parametrize(
    ("value", "spec"),
    [
        *[(0.13333, "frac"), (1, "pct9"), (1, "dec"), ("a", "int"), (1, "text")],
        *[(1, "sig"), (1, "abc2"), (1, "int2"), (20200309, "date"), ("March", "date")],
    ],
)
def test_a_format_that_does_not_fit_is_refused(value, spec):
    with pytest.raises(FormatError):
        display(value, spec, "fr")


def test_a_decimal_needs_an_explicit_format():
    with pytest.raises(FormatError, match="needs a format"):
        default_format(0.5)


@given(st.floats(0.99, 1.01), decimals)
def test_only_the_whole_reads_as_a_hundred_percent(value, places):
    assert (read_back(display(value, f"pct{places}", "fr")) == 100) == (value == 1)


def test_a_year_is_not_grouped_and_a_count_is():
    assert [default_format(2019, name) for name in ("naufrage.an", "patients")] == ["plain", "int"]
    cases = [(1800, "len(a) * 6"), (1500, "len(a) * 5"), (1987, "debut"), (1789, "d.year")]
    assert [inline_format(*case) for case in cases] == ["auto", "auto", "plain", "plain"]


def test_single_precision_gives_the_same_display():
    assert display(scalar(np.float32(203) / np.float32(2000)), "pct1", "en") == "10.2%"
