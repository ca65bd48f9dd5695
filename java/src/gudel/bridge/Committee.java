package gudel.bridge;

import gudel.Accuracy;
import gudel.Workers;
import java.util.Arrays;

/** Trained members, ready to hand over their distributions in bulk. */
public abstract class Committee {

  /** Bagging's settings, and whether to measure its members' accuracy. */
  public static final class Bag {
    final int size;
    final int percent;
    final int seed;
    final boolean measuresAccuracy;

    public Bag(int size, int percent, int seed, boolean measuresAccuracy) {
      this.size = size;
      this.percent = percent;
      this.seed = seed;
      this.measuresAccuracy = measuresAccuracy;
    }
  }

  final Workers workers;

  /** One for each member; null if it was not measured. */
  Accuracy[] accuracies;

  /** The weights that the ensemble itself gives its members. */
  double[] ownWeights;

  Committee(Workers workers, int size) {
    this.workers = workers;
    accuracies = new Accuracy[size];
    ownWeights = new double[size];
    Arrays.fill(ownWeights, 1);
  }

  /** The members' distributions for these test rows: member after member, row after row. */
  public abstract double[] distributions(int[] rows) throws Exception;

  /** As {@link #distributions}, the class counts in the leaves that the rows reach. For J48. */
  public abstract double[] leafCounts(int[] rows) throws Exception;

  public double[] ownWeights() {
    return ownWeights.clone();
  }

  public int size() {
    return accuracies.length;
  }

  public boolean knowsAccuracy() {
    return accuracies[0] != null;
  }

  public double[] trainingAccuracy() {
    return Arrays.stream(accuracies).mapToDouble(accuracy -> accuracy.training).toArray();
  }

  public double[] outOfBagAccuracy() {
    return Arrays.stream(accuracies).mapToDouble(accuracy -> accuracy.outOfBag).toArray();
  }
}
