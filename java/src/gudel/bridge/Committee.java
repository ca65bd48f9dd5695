package gudel.bridge;

import gudel.Accuracy;
import gudel.OutOfBag;
import gudel.Workers;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Function;

/** Trained members, ready to hand over their distributions in bulk. */
public abstract class Committee {

  /** Bagging's settings. Members before the first are skipped: the caller has them already. */
  public static final class Bag {
    final int first;
    final int size;
    final int percent;
    final int seed;
    final boolean measuresAccuracy;

    /** Each training row's group, if whole groups are drawn; or else null. */
    final int[] groups;

    final boolean drawsEvenly;

    /** Runs whenever a member is trained. */
    public Runnable onMember = () -> {};

    public Bag(
        int first,
        int size,
        int percent,
        int seed,
        boolean measuresAccuracy,
        int[] groups,
        boolean drawsEvenly) {
      this.drawsEvenly = drawsEvenly;
      this.groups = groups;
      this.first = first;
      this.size = size;
      this.percent = percent;
      this.seed = seed;
      this.measuresAccuracy = measuresAccuracy;
    }
  }

  final Workers workers;

  /** One for each member; null if it was not measured. */
  Accuracy[] accuracies;

  /** The weight of each row on which accuracy was measured; NaN if it has no label. */
  double[] rowWeights = new double[0];

  /** The labels of those rows; NaN or -1 where there is none. */
  double[] rowLabels = new double[0];

  /** The members on those rows. Their bootstraps are known only from a bag's first member on. */
  OutOfBag.Bag onTrainingRows;

  /** The weights that the ensemble itself gives its members. */
  double[] ownWeights;

  Committee(Workers workers, int size) {
    this.workers = workers;
    accuracies = new Accuracy[size];
    ownWeights = new double[size];
    Arrays.fill(ownWeights, 1);
  }

  /** The distributions for these test rows: model after model, row after row. */
  public abstract double[] distributions(int[] rows) throws Exception;

  /** As {@link #distributions}, the class counts in the leaves that the rows reach. For J48. */
  public abstract double[] leafCounts(int[] rows) throws Exception;

  public double[] ownWeights() {
    return ownWeights.clone();
  }

  public int size() {
    return accuracies.length;
  }

  /** How many models answer: the members and, if one stands after them, their whole ensemble. */
  public int answering() {
    return size();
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

  public double[] rowWeights() {
    return rowWeights.clone();
  }

  public double[] rowLabels() {
    return rowLabels.clone();
  }

  /** For each size, the out-of-bag mean of that many members on the training rows. */
  public double[][] outOfBagMeans(int[] sizes) throws Exception {
    return OutOfBag.means(workers, onTrainingRows, rowLabels.length, classes(), sizes);
  }

  /** As {@link #distributions}, for these places among the training rows. */
  public double[] trainingDistributions(int[] places) throws Exception {
    int perMember = places.length * classes();
    double[] flat = new double[size() * perMember];
    workers.forEach(
        size(),
        c -> System.arraycopy(onTrainingRows.ask(c, places), 0, flat, c * perMember, perMember));
    return flat;
  }

  abstract int classes();

  public byte[] rightRows() {
    return packed(accuracy -> accuracy.rightRows);
  }

  public byte[] drawnRows() {
    return packed(accuracy -> accuracy.drawnRows);
  }

  /** Member after member, a bit for each row, from the lowest bit of each byte up. */
  private byte[] packed(Function<Accuracy, BitSet> rows) {
    int width = (rowWeights.length + 7) / 8;
    byte[] flat = new byte[size() * width];
    for (int c = 0; c < size(); c++) {
      byte[] own = rows.apply(accuracies[c]).toByteArray();
      System.arraycopy(own, 0, flat, c * width, own.length);
    }
    return flat;
  }
}
