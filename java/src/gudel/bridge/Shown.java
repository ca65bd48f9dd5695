package gudel.bridge;

import gudel.Predictions;
import java.util.Arrays;
import weka.core.Instance;
import weka.core.Instances;

/** Test rows as members get them: without labels, and through the filter if there is one. */
final class Shown {

  /** Null if the filter removes them all. */
  final Instances rows;

  /** Each one's place among the rows that were asked for. */
  final int[] places;

  Shown(Instances test, int[] numbers, Passage passage) throws Exception {
    Instances unlabelled = Predictions.withoutLabels(Tables.select(test, numbers));
    Instances passed = null;
    int[] found = new int[numbers.length];
    for (int i = 0; i < numbers.length; i++) {
      Instance row = passage == null ? unlabelled.get(i) : passage.pass(unlabelled.get(i));
      if (row != null) {
        passed = passed == null ? new Instances(row.dataset(), numbers.length) : passed;
        found[passed.size()] = i;
        passed.add(row);
      }
    }
    rows = passed;
    places = Arrays.copyOf(found, passed == null ? 0 : passed.size());
  }
}
