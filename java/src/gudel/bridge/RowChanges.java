package gudel.bridge;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.core.WeightedInstancesHandler;
import weka.filters.Filter;
import weka.filters.MultiFilter;

/** What a filter does to the rows that it is trained on, as a trial on some data shows. */
public final class RowChanges {

  /** Whether it repeats rows or makes new ones. */
  public boolean adds;

  /** Whether a row may end in another place, also since others are removed or added. */
  public boolean moves;

  /** Whether it makes columns from the labels, which so reach the other rows. */
  public boolean learns;

  /** Whether the rows that come out differ in their weights. */
  public final boolean weighs;

  public RowChanges(Filter filter, Instances data) throws Exception {
    weighs = !follow(filter, data).allInstanceWeightsIdentical();
  }

  private Instances follow(Filter filter, Instances before) throws Exception {
    if (filter instanceof MultiFilter) {
      Instances after = before;
      for (Filter step : ((MultiFilter) filter).getFilters()) {
        after = follow(step, after);
      }
      return after;
    }
    Instances after = new OpenFilter(filter).preview(before);
    // Not all of them are marked as SupervisedFilter.
    learns |= filter.getClass().getName().contains(".supervised.attribute.");
    if (!before.allInstanceWeightsIdentical() && !(filter instanceof WeightedInstancesHandler)) {
      adds = moves = true; // FilteredClassifier resamples the rows for it.
    } else if (!keepsRows(filter, before, after)) {
      moves = true;
      adds |= !isPartOf(after, before);
    }
    return after;
  }

  /** Weka's filters of attributes may change every value. Any other must give the same rows. */
  private static boolean keepsRows(Filter filter, Instances before, Instances after) {
    return before.size() == after.size()
        && (filter.getClass().getName().contains(".attribute.")
            || IntStream.range(0, after.size())
                .allMatch(row -> valuesOf(after.get(row)).equals(valuesOf(before.get(row)))));
  }

  private static boolean isPartOf(Instances part, Instances whole) {
    Map<String, Integer> left = new HashMap<>();
    whole.forEach(row -> left.merge(valuesOf(row), 1, Integer::sum));
    return part.stream().allMatch(row -> left.merge(valuesOf(row), -1, Integer::sum) >= 0);
  }

  /** The same text for a row whether it is sparse or not, and whatever it weighs. */
  private static String valuesOf(Instance row) {
    return new SparseInstance(row).toStringNoWeight();
  }
}
