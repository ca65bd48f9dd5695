"""Trees that were grown outside Java, as members that Java saves and asks."""

from collections.abc import Callable, Sequence
from typing import Any

import jpype
import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.data.table import Table
from weka_gudel.learners.weka.jvm import collect_garbage, java, translated
from weka_gudel.learners.weka.tables import batches, java_array, to_instances, with_rows
from weka_gudel.learners.weka.training import Member

Arrays = Sequence[NDArray[Any]]


def tree_sum(moments: Floats, derived: Sequence[Arrays], trees: Arrays) -> Member:
    """`gudel.learn.TreeSum` says what the arrays of each derived column and of the trees are."""
    objects, kinds = java("java.lang.Object")[:], (jpype.JInt, jpype.JInt, jpype.JFloat)
    recipe = [kind[:, :]([kind[:](one[n]) for one in derived]) for n, kind in enumerate(kinds)]
    parts = objects([java_array(moments), objects(recipe), *map(java_array, trees)])
    with translated():
        return Member(java("gudel.CompactMember")(java("gudel.learn.TreeSum")(parts)))


def answers_of(member: Member, table: Table, rows: Ints, class_index: int) -> Floats:
    """Its distributions on these rows, (rows, classes)."""
    classes = len(table.columns[class_index].labels) or 1
    answers = np.empty((len(rows), classes))
    with translated():
        header = to_instances(table.take(rows[:0]), class_index)
        for batch in batches(len(rows), len(table.columns)):
            query = java("gudel.Query")(with_rows(header, table.take(rows[batch])))
            answers[batch] = np.reshape(query.distributions(member.classifier), (-1, classes))
            collect_garbage()
    return answers


def terms_of(text: str) -> NDArray[np.int32]:
    """The hashes of its words and their parts, as a saved member finds them."""
    return np.array(java("gudel.learn.DerivedColumns").termsOf(text), np.int32)


def outside_java(work: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The work for a thread of a pool, which Java would else keep after the thread has ended."""

    def wrapped(item: Any) -> Any:
        try:
            return work(item)
        finally:
            java("java.lang.Thread").detach()

    return wrapped
