package gudel.bridge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/** Moves rows between Instances and flat arrays, which cross to Python in bulk. */
public final class Tables {

  private Tables() {}

  /** Attributes of Weka's types: numeric, nominal or string. Their labels lie end to end. */
  public static Attribute[] attributes(
      String[] names, int[] types, double[] weights, int[] labelCounts, String[] labels) {
    Attribute[] attributes = new Attribute[names.length];
    for (int a = 0, start = 0; a < names.length; start += labelCounts[a++]) {
      List<String> own = Arrays.asList(Arrays.copyOfRange(labels, start, start + labelCounts[a]));
      if (types[a] == Attribute.NUMERIC) {
        attributes[a] = new Attribute(names[a]);
      } else if (types[a] == Attribute.NOMINAL) {
        attributes[a] = new Attribute(names[a], own);
      } else {
        attributes[a] = new Attribute(names[a], (List<String>) null);
        own.forEach(attributes[a]::addStringValue);
      }
      attributes[a].setWeight(weights[a]);
    }
    return attributes;
  }

  public static String[] names(Instances data) {
    return columns(data).map(Attribute::name).toArray(String[]::new);
  }

  public static int[] types(Instances data) {
    return columns(data).mapToInt(Attribute::type).toArray();
  }

  public static double[] columnWeights(Instances data) {
    return columns(data).mapToDouble(Attribute::weight).toArray();
  }

  public static int[] labelCounts(Instances data) {
    return columns(data).mapToInt(column -> hasLabels(column) ? column.numValues() : 0).toArray();
  }

  /** Those of all columns, end to end. */
  public static String[] labels(Instances data) {
    return columns(data)
        .filter(Tables::hasLabels)
        .flatMap(column -> IntStream.range(0, column.numValues()).mapToObj(column::value))
        .toArray(String[]::new);
  }

  private static boolean hasLabels(Attribute column) {
    return column.isNominal() || column.isString();
  }

  private static Stream<Attribute> columns(Instances data) {
    return IntStream.range(0, data.numAttributes()).mapToObj(data::attribute);
  }

  public static Attribute[] dates(Instances data) {
    return columns(data).filter(Attribute::isDate).toArray(Attribute[]::new);
  }

  public static Instances empty(Attribute[] attributes, int capacity) {
    return new Instances("data", new ArrayList<>(Arrays.asList(attributes)), capacity);
  }

  /** Adds a row for each weight; the values lie row after row. */
  public static void append(Instances data, double[] values, double[] weights, boolean sparse) {
    int width = data.numAttributes();
    for (int i = 0; i < weights.length; i++) {
      double[] row = Arrays.copyOfRange(values, i * width, (i + 1) * width);
      data.add(sparse ? new SparseInstance(weights[i], row) : new DenseInstance(weights[i], row));
    }
  }

  /** The values of some rows, row after row. */
  public static double[] values(Instances data, int from, int to) {
    int width = data.numAttributes();
    double[] values = new double[(to - from) * width];
    for (int i = from; i < to; i++) {
      System.arraycopy(data.instance(i).toDoubleArray(), 0, values, (i - from) * width, width);
    }
    return values;
  }

  public static double[] weights(Instances data) {
    return data.stream().mapToDouble(Instance::weight).toArray();
  }

  /** Adds a sparse row for each weight. Row i has the values from start i to start i + 1. */
  public static void appendSparse(
      Instances data, double[] values, int[] columns, int[] starts, double[] weights) {
    for (int i = 0; i < weights.length; i++) {
      double[] own = Arrays.copyOfRange(values, starts[i], starts[i + 1]);
      int[] where = Arrays.copyOfRange(columns, starts[i], starts[i + 1]);
      data.add(new SparseInstance(weights[i], own, where, data.numAttributes()));
    }
  }

  /** How many values each row stores. */
  public static int[] storedCounts(Instances data) {
    return data.stream().mapToInt(Instance::numValues).toArray();
  }

  /** The stored values of some rows, each followed by the number of its column. */
  public static double[] storedPairs(Instances data, int from, int to) {
    int count = data.subList(from, to).stream().mapToInt(Instance::numValues).sum();
    double[] pairs = new double[2 * count];
    for (int i = from, filled = 0; i < to; i++) {
      Instance row = data.instance(i);
      for (int place = 0; place < row.numValues(); place++) {
        pairs[filled++] = row.valueSparse(place);
        pairs[filled++] = row.index(place);
      }
    }
    return pairs;
  }

  public static boolean isSparse(Instances data) {
    return !data.isEmpty() && data.firstInstance() instanceof SparseInstance;
  }

  /** Whether the columns and the rows are the same. The columns may stand in another order. */
  public static boolean holdTheSame(Instances one, Instances other) {
    if (one.numAttributes() != other.numAttributes() || one.size() != other.size()) {
      return false;
    }
    for (int index = 0; index < one.numAttributes(); index++) {
      Attribute twin = other.attribute(one.attribute(index).name());
      if (!one.attribute(index).equals(twin)
          || one.attribute(index).weight() != twin.weight()
          || !Arrays.equals(
              one.attributeToDoubleArray(index), other.attributeToDoubleArray(twin.index()))) {
        return false;
      }
    }
    return Arrays.equals(weights(one), weights(other));
  }

  /** The given rows, in the given order. */
  public static Instances select(Instances data, int[] rows) {
    Instances selected = new Instances(data, rows.length);
    for (int row : rows) {
      selected.add(data.instance(row));
    }
    return selected;
  }
}
