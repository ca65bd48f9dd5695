package gudel.learn;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** The questions that may be asked of one column, and the bin of each example. */
final class Bins {

  static final int MOST = 64;

  private static final int MOST_DRAWS = 1000;

  final boolean isNumeric;

  /** Rising. Of numbers, bin b lies above b of them. Of labels, it is the b-th, and 0 the rest. */
  final double[] values;

  final byte[] ofExample;

  /** The values are those of random rows, so each member of a bag gets others. */
  Bins(Examples examples, int attribute, Random generator) {
    double[] column = examples.data.values[attribute];
    isNumeric = examples.data.isNumeric(attribute);
    double[] seen = someValues(column, examples.rows, generator);
    values = isNumeric ? between(seen) : seen;
    ofExample = new byte[examples.size];
    for (int i = 0; i < ofExample.length; i++) {
      double value = column[examples.rows[i]];
      int below = countBelow(value);
      boolean isAsked = !isNumeric && below < values.length && values[below] == value;
      ofExample[i] = (byte) (isNumeric ? below : isAsked ? below + 1 : 0);
    }
  }

  /** A missing number counts as the lowest. */
  private double[] someValues(double[] column, int[] rows, Random generator) {
    double[] seen = new double[Math.min(MOST - 1, 2 + (int) Math.sqrt(rows.length))];
    seen[0] = Double.NEGATIVE_INFINITY;
    int count = isNumeric && IntStream.of(rows).anyMatch(row -> Double.isNaN(column[row])) ? 1 : 0;
    for (int draw = 0; draw < MOST_DRAWS && count < seen.length && rows.length > 0; draw++) {
      double value = column[rows[generator.nextInt(rows.length)]] + 0.0;
      int place = -Arrays.binarySearch(seen, 0, count, value) - 1;
      if (place >= 0 && !Double.isNaN(value)) {
        System.arraycopy(seen, place, seen, place + 1, count++ - place);
        seen[place] = value;
      }
    }
    return Arrays.copyOf(seen, count);
  }

  private static double[] between(double[] seen) {
    double[] middles = new double[Math.max(0, seen.length - 1)];
    Arrays.setAll(middles, i -> seen[i] / 2 + seen[i + 1] / 2);
    return middles;
  }

  private int countBelow(double value) {
    int below = 0;
    for (int step = Integer.highestOneBit(values.length); step > 0; step >>= 1) {
      below += below + step <= values.length && values[below + step - 1] < value ? step : 0;
    }
    return below;
  }
}
