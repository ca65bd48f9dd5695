package gudel.fast;

import gudel.Workers;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/** A data set's attributes as primitive columns, shared by all its folds and members. */
public final class Columns {

  // Values, ranks and pairs take 20 in a column of mostly zeros. Trees need room beside them.
  private static final int BYTES_A_CELL = 48;

  static final int CLASS_BITS = 10;

  /** Each row's class, or -1. For a numeric target, 0 or -1. */
  public final int[] labels;

  /** Null for classes. */
  public final double[] targets;

  public final double[] weights;
  public final int classes;

  /** By attribute and row, without the class. NaN is missing. */
  public final double[][] values;

  final String[] names;

  /** Each attribute's number of labels; 0 if it is numeric. */
  public final int[] labelCounts;

  /** Whether no value is missing. */
  final boolean complete;

  /** The terms of the texts that some member has asked about. */
  public final Map<String, int[]> terms = new ConcurrentHashMap<>();

  private final Instances source;
  private final boolean[] hasGaps;
  private final int[][] cells;
  private final Ranking[] rankings;
  private final Pairs[] pairs;
  private final int[] rowsByClass;
  private Sweep.Tables sweepTables;
  private volatile int[] hashes;
  private volatile boolean isSorted;

  /** For training, the data must have no {@link #obstacleIn obstacle}. */
  public Columns(Instances data) {
    int[] attributes =
        IntStream.range(0, data.numAttributes()).filter(a -> a != data.classIndex()).toArray();
    source = data;
    classes = data.numClasses();
    labels = new int[data.numInstances()];
    weights = new double[labels.length];
    targets =
        data.classAttribute().isNominal() ? null : data.attributeToDoubleArray(data.classIndex());
    values = new double[attributes.length][labels.length];
    hasGaps = new boolean[attributes.length];
    for (int row = 0; row < labels.length; row++) {
      take(row, data.instance(row), attributes);
    }
    names =
        Arrays.stream(attributes).mapToObj(a -> data.attribute(a).name()).toArray(String[]::new);
    labelCounts = Arrays.stream(attributes).map(a -> data.attribute(a).numValues()).toArray();
    for (int a = 0; a < attributes.length; a++) {
      if (data.attribute(attributes[a]).isString()) { // Its codes mean nothing to a trained model.
        Arrays.fill(values[a], Double.NaN);
        labelCounts[a] = 0;
        hasGaps[a] = true;
      }
    }
    complete = IntStream.range(0, hasGaps.length).allMatch(this::isComplete);
    rowsByClass = byClass();
    rankings = new Ranking[attributes.length];
    pairs = new Pairs[attributes.length];
    cells = new int[attributes.length][];
    for (int a = 0; a < cells.length; a++) {
      cells[a] = isNumeric(a) ? null : withClasses(values[a]);
    }
  }

  private void take(int row, Instance instance, int[] attributes) {
    int label = targets == null ? (int) instance.classValue() : 0;
    labels[row] = instance.classIsMissing() ? -1 : label;
    weights[row] = instance.weight();
    double[] all = instance.toDoubleArray();
    for (int a = 0; a < attributes.length; a++) {
      values[a][row] = all[attributes[a]];
      hasGaps[a] |= Double.isNaN(all[attributes[a]]);
    }
  }

  private int[] byClass() {
    int[] starts = new int[classes + 2];
    for (int label : labels) {
      starts[label + 2]++;
    }
    for (int k = 1; k < starts.length; k++) {
      starts[k] += starts[k - 1];
    }
    int[] rows = new int[labels.length];
    for (int row = 0; row < rows.length; row++) {
      rows[starts[labels[row] + 1]++] = row;
    }
    return rows;
  }

  private int[] withClasses(double[] column) {
    int[] joined = new int[column.length];
    for (int row = 0; row < joined.length; row++) {
      joined[row] = Double.isNaN(column[row]) ? -1 : (int) column[row] << CLASS_BITS | labels[row];
    }
    return joined;
  }

  /** Each row's label of a nominal attribute, with its class in the lowest bits; or -1. */
  int[] cells(int attribute) {
    return cells[attribute];
  }

  /** Sorts the numeric columns side by side, so that members need not all wait for the same one. */
  public void sortOn(Workers workers) throws Exception {
    if (!isSorted) {
      int[] numeric = IntStream.range(0, values.length).filter(this::isNumeric).toArray();
      workers.forEach(numeric.length, i -> ranking(numeric[i]));
      isSorted = true;
    }
  }

  public boolean isNumeric(int attribute) {
    return labelCounts[attribute] == 0;
  }

  boolean isComplete(int attribute) {
    return !hasGaps[attribute];
  }

  /** The same for rows that {@link #areAlike}. */
  public int hashOf(int row) {
    int[] known = hashes;
    if (known == null) {
      known = new int[labels.length];
      for (double[] column : values) {
        for (int i = 0; i < known.length; i++) {
          int mixed = (known[i] + Double.hashCode(column[i])) * 0x9E3779B1;
          known[i] = mixed ^ mixed >>> 15;
        }
      }
      hashes = known;
    }
    return known[row] + (targets == null ? labels[row] : Double.hashCode(targets[row]));
  }

  /** Whether two labelled rows have the same values and the same target. */
  public boolean areAlike(int row, int other) {
    for (int a = 0; row != other && a < values.length; a++) {
      if (Double.compare(values[a][row], values[a][other]) != 0) {
        return false;
      }
    }
    return targets == null ? labels[row] == labels[other] : targets[row] == targets[other];
  }

  /** A cell of a string attribute. A missing one is empty. */
  public String stringAt(int attribute, int row) {
    int index = attribute < source.classIndex() ? attribute : attribute + 1;
    Instance instance = source.instance(row);
    boolean isKnown = source.attribute(index).isString() && !instance.isMissing(index);
    return isKnown ? instance.stringValue(index) : "";
  }

  /** A row as Weka writes it. */
  String textOf(int row) {
    return source.instance(row).toStringNoWeight();
  }

  /** A column is sorted once, at the latest when it is needed. */
  Ranking ranking(int attribute) {
    // A ranking's fields are final, so another thread sees either none or the whole.
    Ranking known = rankings[attribute];
    return known == null ? sorted(attribute) : known;
  }

  private Ranking sorted(int attribute) {
    synchronized (values[attribute]) {
      if (rankings[attribute] == null) {
        rankings[attribute] = new Ranking(values[attribute], rowsByClass);
      }
      return rankings[attribute];
    }
  }

  /** Found when they are first needed. Two threads may both find them, and get the same. */
  Pairs pairs(int attribute) {
    Pairs known = pairs[attribute];
    return known == null ? pairs[attribute] = new Pairs(ranking(attribute), labels) : known;
  }

  /** Made when they are first needed, as the pairs are. */
  Sweep.Tables sweepTables() {
    Sweep.Tables known = sweepTables;
    return known == null ? sweepTables = new Sweep.Tables(labels.length) : known;
  }

  /** Why the fast learners cannot be trained on the data, or null if they can. */
  public static String obstacleIn(Instances data) {
    if (data.numClasses() > 1 << CLASS_BITS) {
      return "there are too many classes";
    }
    if (data.size() >= Entry.LIMIT) {
      return "there are too many rows";
    }
    if (data.isEmpty() || data.numAttributes() < 2) {
      return "there are no rows or no columns to learn from";
    }
    for (int a = 0; a < data.numAttributes(); a++) {
      Attribute attribute = data.attribute(a);
      boolean hasLabels = attribute.isNominal() && attribute.numValues() > 0;
      if (attribute.type() != Attribute.NUMERIC && !hasLabels) {
        return "a column holds neither numbers nor labels";
      }
      if (attribute.numValues() >= 1 << 31 - CLASS_BITS) {
        return "a column has too many labels";
      }
      if (attribute.weight() != 1) {
        return "the attributes have weights";
      }
    }
    double bytes = (double) BYTES_A_CELL * data.size() * data.numAttributes();
    if (data.get(0) instanceof SparseInstance && bytes > Runtime.getRuntime().maxMemory()) {
      return "the sparse data would not fit in the heap with its zeros";
    }
    for (Instance row : data) {
      String column = extremeColumn(row);
      if (column != null) {
        return "column '" + column + "' nears the largest double";
      }
    }
    return null;
  }

  /** Weka sorts a missing value as the largest double, and adds two values to find a threshold. */
  private static String extremeColumn(Instance row) {
    for (int i = 0; i < row.numValues(); i++) {
      if (Math.abs(row.valueSparse(i)) >= Double.MAX_VALUE / 2) {
        return row.attributeSparse(i).name();
      }
    }
    return null;
  }
}
