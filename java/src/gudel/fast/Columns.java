package gudel.fast;

import gudel.Workers;
import java.util.Arrays;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** A data set's attributes as primitive columns, shared by all its folds and members. */
public final class Columns {

  /** Each row's class, or -1. */
  public final int[] labels;

  public final double[] weights;
  public final int classes;

  /** By attribute and row, without the class. NaN is missing. */
  final double[][] values;

  final String[] names;

  /** Each attribute's number of labels; 0 if it is numeric. */
  final int[] labelCounts;

  /** Whether no value is missing. */
  final boolean complete;

  /** The entropy term of each number of rows. */
  final double[] entropyTerms;

  private final String obstacle;
  private final Ranking[] rankings;
  private volatile boolean isSorted;

  public Columns(Instances data) {
    int[] attributes =
        IntStream.range(0, data.numAttributes()).filter(a -> a != data.classIndex()).toArray();
    classes = data.numClasses();
    labels = new int[data.numInstances()];
    weights = new double[labels.length];
    values = new double[attributes.length][labels.length];
    boolean missing = false;
    int extreme = -1;
    for (int row = 0; row < labels.length; row++) {
      Instance instance = data.instance(row);
      labels[row] = instance.classIsMissing() ? -1 : (int) instance.classValue();
      weights[row] = instance.weight();
      double[] cells = instance.toDoubleArray();
      for (int a = 0; a < attributes.length; a++) {
        double value = cells[attributes[a]];
        values[a][row] = value;
        missing |= Double.isNaN(value);
        extreme = Math.abs(value) >= Double.MAX_VALUE / 2 ? a : extreme;
      }
    }
    complete = !missing;
    names =
        Arrays.stream(attributes).mapToObj(a -> data.attribute(a).name()).toArray(String[]::new);
    labelCounts = Arrays.stream(attributes).map(a -> data.attribute(a).numValues()).toArray();
    entropyTerms = Entropy.termsUpTo(labels.length);
    rankings = new Ranking[attributes.length];
    obstacle = obstacleIn(data, extreme < 0 ? null : names[extreme]);
  }

  /** Why the fast learners cannot take this data, or null if they can. */
  public String obstacle() {
    return obstacle;
  }

  /** Sorts the numeric columns side by side, so that members need not all wait for the same one. */
  public void sortOn(Workers workers) throws Exception {
    if (!isSorted) {
      int[] numeric = IntStream.range(0, values.length).filter(this::isNumeric).toArray();
      workers.forEach(numeric.length, i -> ranking(numeric[i]));
      isSorted = true;
    }
  }

  boolean isNumeric(int attribute) {
    return labelCounts[attribute] == 0;
  }

  /** A column is sorted once, at the latest when it is needed. */
  Ranking ranking(int attribute) {
    synchronized (values[attribute]) {
      if (rankings[attribute] == null) {
        rankings[attribute] = new Ranking(values[attribute]);
      }
      return rankings[attribute];
    }
  }

  private static String obstacleIn(Instances data, String extremeColumn) {
    for (int a = 0; a < data.numAttributes(); a++) {
      Attribute attribute = data.attribute(a);
      if (!attribute.isNumeric() && !(attribute.isNominal() && attribute.numValues() > 0)) {
        return "a column holds neither numbers nor labels";
      }
      if (attribute.weight() != 1) {
        return "the attributes have weights";
      }
    }
    // Weka sorts a missing value as the largest double, and adds two values to find a threshold.
    return extremeColumn == null ? null : "column '" + extremeColumn + "' nears the largest double";
  }
}
