package gudel;

import gudel.bridge.Dates;
import gudel.fast.Columns;
import gudel.fast.Learner;
import java.util.stream.IntStream;
import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;

/** Rows that trained members are asked about. Compact members share one copy of their columns. */
public final class Query {

  /** What a member says, row after row. */
  public interface Answers {
    double[] of(int member) throws Exception;
  }

  private final Instances rows;
  private final int[] numbers;
  private Columns columns;

  public Query(Instances rows) {
    this.rows = rows;
    numbers = IntStream.range(0, rows.size()).toArray();
  }

  public static Query of(Instance row) {
    Instances alone = new Instances(row.dataset(), 1);
    alone.add(row);
    return new Query(alone);
  }

  /** Weka reads a date in the machine's time zone, and Python in UTC. */
  public Query inUtc(boolean isWanted) {
    return isWanted ? new Query(Dates.inUtc(rows)) : this;
  }

  /** Row after row. */
  public double[] distributions(Classifier member) throws Exception {
    Learner.Model model = CompactMember.modelIn(member);
    if (model == null) {
      return Predictions.flat(Predictions.of(member, new Instances(rows)));
    }
    double[] flat = new double[rows.size() * rows.numClasses()];
    model.predict(columns(), numbers, flat, 0);
    return flat;
  }

  /** Likewise, the class counts in the leaves of a J48 tree that the rows reach. */
  public double[] leafCounts(Classifier tree) throws Exception {
    Learner.Model model = CompactMember.modelIn(tree);
    double[] flat = new double[rows.size() * rows.numClasses()];
    if (model != null) {
      model.countLeaves(columns(), numbers, flat, 0);
    }
    for (int i = 0; model == null && i < rows.size(); i++) {
      double[] counts = LeafCounts.of(tree, rows.get(i));
      System.arraycopy(counts, 0, flat, i * counts.length, counts.length);
    }
    return flat;
  }

  /** The mean of one of several bags. {@code bags} has each member's bag. */
  public double[] mean(int bag, int[] bags, Answers answers) throws Exception {
    RunningMean mean = new RunningMean(rows.size(), rows.numClasses());
    for (int member = 0; member < bags.length; member++) {
      if (bags[member] != bag) {
        continue;
      }
      double[] flat = answers.of(member);
      for (int row = 0; row < rows.size(); row++) {
        mean.add(row, flat, row * rows.numClasses());
      }
    }
    return mean.value();
  }

  private synchronized Columns columns() {
    return columns == null ? columns = new Columns(rows) : columns;
  }
}
