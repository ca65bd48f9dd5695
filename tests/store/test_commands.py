from hypothesis import given
from hypothesis import strategies as st

from weka_gudel.learners.recipe import join_options
from weka_gudel.learners.weka.jvm import java

WORDS = st.text("-Wa1 \t\n\r\"'\\%\x1c\x1e\x85\xa0\u2003\u2007\u202fé", max_size=6)


@given(st.lists(WORDS, max_size=4))
def test_words_are_quoted_as_weka_quotes_them(words):
    assert join_options(words) == java("weka.core.Utils").joinOptions(words)
