package gudel.bridge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/** Moves rows between Instances and flat arrays, which cross to Python in bulk. */
public final class Tables {

  private Tables() {}

  /** An attribute of one of Weka's types: numeric, nominal or string. */
  public static Attribute attribute(String name, int type, String[] labels, double weight) {
    Attribute attribute;
    if (type == Attribute.NUMERIC) {
      attribute = new Attribute(name);
    } else if (type == Attribute.NOMINAL) {
      attribute = new Attribute(name, Arrays.asList(labels));
    } else {
      attribute = new Attribute(name, (List<String>) null);
      Arrays.stream(labels).forEach(attribute::addStringValue);
    }
    attribute.setWeight(weight);
    return attribute;
  }

  public static Attribute[] dates(Instances data) {
    return IntStream.range(0, data.numAttributes())
        .mapToObj(data::attribute)
        .filter(Attribute::isDate)
        .toArray(Attribute[]::new);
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

  public static String[] labels(Attribute attribute) {
    String[] labels = new String[attribute.numValues()];
    Arrays.setAll(labels, attribute::value);
    return labels;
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
