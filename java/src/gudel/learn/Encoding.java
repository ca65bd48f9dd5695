package gudel.learn;

import gudel.fast.Columns;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A row as numbers of one scale. A numeric column is standardised, and squeezed so that no value
 * lies far out. A nominal one gives an indicator for each common label. A missing value is 0.
 */
final class Encoding {

  private static final int MOST_LABELS = 32;
  private static final float LIMIT = 4;

  final int width;

  /** For each column its mean and standard deviation, or null if it is nominal. */
  private final double[][] moments;

  /** For each column the labels that have an indicator, rising, or null if it is numeric. */
  private final int[][] labels;

  /** The same the other way round: by label, its place among those from 1, or else 0. */
  private final byte[][] places;

  private Encoding(double[][] moments, int[][] labels) {
    this.moments = moments;
    this.labels = labels;
    width = Arrays.stream(labels).mapToInt(own -> own == null ? 1 : own.length).sum();
    places = new byte[labels.length][];
    for (int a = 0; a < labels.length; a++) {
      int count = labels[a] == null ? 0 : labels[a].length;
      places[a] = new byte[count == 0 ? 0 : labels[a][count - 1] + 1];
      for (int place = 0; place < count; place++) {
        places[a][labels[a][place]] = (byte) (place + 1);
      }
    }
  }

  static Encoding of(Object[] parts) {
    return new Encoding((double[][]) parts[0], (int[][]) parts[1]);
  }

  static Encoding of(Examples examples) {
    Columns data = examples.data;
    double[][] moments = new double[data.values.length][];
    int[][] labels = new int[moments.length][];
    for (int a = 0; a < moments.length; a++) {
      if (data.isNumeric(a)) {
        moments[a] = examples.usualMoments(data.values[a]);
      } else {
        labels[a] = commonLabels(examples, a);
      }
    }
    return new Encoding(moments, labels);
  }

  private static int[] commonLabels(Examples examples, int attribute) {
    int[] counts = new int[examples.data.labelCounts[attribute]];
    for (int row : examples.rows) {
      double label = examples.data.values[attribute][row];
      if (!Double.isNaN(label)) {
        counts[(int) label]++;
      }
    }
    return IntStream.range(0, counts.length)
        .filter(label -> counts[label] > 0)
        .boxed()
        .sorted((one, other) -> counts[other] - counts[one])
        .limit(MOST_LABELS)
        .mapToInt(label -> label)
        .sorted()
        .toArray();
  }

  Object[] parts() {
    return new Object[] {moments, labels};
  }

  /** By input, and then by row, so that loops over them are long and simple. */
  float[][] columns(Columns data, int[] rows) {
    float[][] inputs = new float[width][rows.length];
    for (int a = 0, first = 0; a < labels.length; a++) {
      if (labels[a] == null) {
        standardise(data.values[a], rows, moments[a], inputs[first++]);
      } else {
        indicate(data.values[a], rows, places[a], inputs, first);
        first += labels[a].length;
      }
    }
    return inputs;
  }

  /** By example, and then by input. */
  float[][] rows(Examples examples) {
    float[][] columns = columns(examples.data, examples.rows);
    float[][] inputs = new float[examples.size][width];
    for (int i = 0; i < inputs.length; i++) {
      for (int j = 0; j < width; j++) {
        inputs[i][j] = columns[j][i];
      }
    }
    return inputs;
  }

  private static void standardise(double[] column, int[] rows, double[] moments, float[] input) {
    double scale = 1 / moments[1] / LIMIT;
    for (int i = 0; moments[1] > 0 && i < rows.length; i++) {
      double far = (column[rows[i]] - moments[0]) * scale;
      input[i] = (float) (Math.abs(far) < 1e9 ? far : far > 0 ? 1e9 : far < 0 ? -1e9 : 0);
    }
    for (int i = 0; i < input.length; i++) {
      input[i] = LIMIT * input[i] / (float) Math.sqrt(1 + input[i] * input[i]);
    }
  }

  private static void indicate(
      double[] column, int[] rows, byte[] places, float[][] inputs, int first) {
    for (int i = 0; i < rows.length; i++) {
      double label = column[rows[i]];
      if (label < places.length && places[(int) label] > 0) {
        inputs[first + places[(int) label] - 1][i] = 1;
      }
    }
  }
}
