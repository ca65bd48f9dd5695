package gudel;

import java.util.stream.IntStream;
import weka.classifiers.Classifier;
import weka.classifiers.meta.Bagging;
import weka.core.Instance;
import weka.core.Instances;

/** A bag's mean distribution on each training row, over the members that did not draw the row. */
public final class OutOfBag {

  /** A trained bag, and the rows that it was trained on. */
  public interface Bag {
    boolean[] inBag(int member);

    /** The member's distributions for these training rows, one after another. */
    double[] ask(int member, int[] rows) throws Exception;
  }

  // So many members are asked side by side, and then added in order: threads change no digit.
  private static final int AT_ONCE = 16;
  private static final int MANY_ANSWERS = 1 << 20;

  private OutOfBag() {}

  /** Members of Weka's own, as Bagging trained them on the data. */
  public static Bag of(Bagging bag, Classifier[] members, Instances data) {
    return new Bag() {
      @Override
      public boolean[] inBag(int member) {
        return OpenBagging.inBag(bag, data, member);
      }

      @Override
      public double[] ask(int member, int[] rows) throws Exception {
        Instances shown = new Instances(data, rows.length);
        IntStream.of(rows).forEach(row -> shown.add(data.instance(row)));
        shown.forEach(Instance::setClassMissing);
        return new Query(shown).distributions(Predictions.spare(members[member]));
      }
    };
  }

  /** For each size, the mean of that many members, row after row. NaN if all drew the row. */
  public static double[][] means(Workers workers, Bag bag, int rows, int classes, int[] sizes)
      throws Exception {
    double[][] means = new double[sizes.length][];
    RunningMean mean = new RunningMean(rows, classes);
    int members = IntStream.of(sizes).max().orElse(0);
    boolean isLarge = (long) rows * classes > MANY_ANSWERS;
    int atOnce = isLarge ? Math.min(workers.threads, AT_ONCE) : AT_ONCE;
    for (int start = 0; start < members; start += atOnce) {
      if (isLarge && start % AT_ONCE < atOnce) {
        System.gc(); // Java would rather let its heap grow.
      }
      int first = start;
      int[][] leftOut = new int[Math.min(atOnce, members - first)][];
      double[][] answers = new double[leftOut.length][];
      workers.forEach(
          leftOut.length,
          c -> {
            boolean[] inBag = bag.inBag(first + c);
            leftOut[c] = IntStream.range(0, rows).filter(row -> !inBag[row]).toArray();
            answers[c] = leftOut[c].length == 0 ? null : bag.ask(first + c, leftOut[c]);
          });
      for (int c = 0; c < leftOut.length; c++) {
        for (int i = 0; i < leftOut[c].length; i++) {
          mean.add(leftOut[c][i], answers[c], i * classes);
        }
        for (int place = 0; place < sizes.length; place++) {
          means[place] = sizes[place] == first + c + 1 ? mean.value() : means[place];
        }
      }
    }
    return means;
  }
}
