package gudel.bridge;

import gudel.Predictions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import weka.core.Instance;
import weka.core.Instances;

/** Test rows as members get them: without labels, and through the filter if there is one. */
final class TestRows {

  /** Those of the rows asked for that the filter lets through. */
  static final class Shown {

    /** Null if there are none. */
    final Instances rows;

    /** Each one's place among the rows that were asked for. */
    final int[] places;

    private Shown(Instances rows, int[] places) {
      this.rows = rows;
      this.places = places;
    }
  }

  private final Instances all;
  private final Passage passage;

  /** A row passes only once, since a filter may change as rows pass. Null if it was removed. */
  private final Map<Integer, Instance> passed = new HashMap<>();

  /** The passage may be null. */
  TestRows(Instances all, Passage passage) {
    this.all = all;
    this.passage = passage;
  }

  Shown show(int[] numbers) throws Exception {
    Instances unlabelled = Predictions.withoutLabels(Tables.select(all, numbers));
    Instances rows = null;
    int[] places = new int[numbers.length];
    for (int i = 0; i < numbers.length; i++) {
      Instance row = passage == null ? unlabelled.get(i) : filtered(numbers[i], unlabelled.get(i));
      if (row != null) {
        rows = rows == null ? new Instances(row.dataset(), numbers.length) : rows;
        places[rows.size()] = i;
        rows.add(row);
      }
    }
    return new Shown(rows, Arrays.copyOf(places, rows == null ? 0 : rows.size()));
  }

  /** Frees the filtered rows. None of them may be asked for again. */
  void forget() {
    passed.clear();
  }

  private Instance filtered(int number, Instance row) throws Exception {
    if (!passed.containsKey(number)) {
      passed.put(number, passage.pass(row));
    }
    return passed.get(number);
  }
}
