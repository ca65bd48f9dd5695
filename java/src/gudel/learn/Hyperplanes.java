package gudel.learn;

import gudel.fast.Columns;
import gudel.fast.Learner;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A binary tree whose tests compare a sum of a few encoded inputs with a threshold. */
public final class Hyperplanes implements Learner.Model {

  private final Encoding encoding;
  private final Link link;

  /** Level by level: a node's leaf, or -1 for a test. Test t leads to the nodes 2t + 1, 2t + 2. */
  private final int[] leafOf;

  /** Test after test: its inputs, and their signs. A sign of 0 leaves an input out. */
  private final int[] inputs;

  private final byte[] signs;
  private final float[] thresholds;

  /** Leaf after leaf: the classes' shares, or the standardised number. */
  private final float[] leaves;

  private final int[] testOf;
  private final double[] answers;

  Hyperplanes(Encoding encoding, Link link, Object... arrays) {
    this.encoding = encoding;
    this.link = link;
    leafOf = (int[]) arrays[0];
    inputs = (int[]) arrays[1];
    signs = (byte[]) arrays[2];
    thresholds = (float[]) arrays[3];
    leaves = (float[]) arrays[4];
    testOf = new int[leafOf.length];
    for (int node = 0, tests = 0; node < testOf.length; node++) {
      testOf[node] = leafOf[node] < 0 ? tests++ : -1;
    }
    int classes = leaves.length / (IntStream.of(leafOf).max().getAsInt() + 1);
    answers = new double[leaves.length];
    for (int first = 0; first < leaves.length; first += classes) {
      double total = 0; // Floats add up to 1 only roughly.
      for (int i = first; i < first + classes; i++) {
        total += leaves[i];
      }
      for (int i = first; i < first + classes; i++) {
        answers[i] = link.isForNumbers() ? link.inUnits(leaves[i]) : leaves[i] / total;
      }
    }
  }

  public static Hyperplanes of(Object[] parts) {
    Link link = new Link((double[]) parts[1]);
    return new Hyperplanes(Encoding.of((Object[]) parts[0]), link, (Object[]) parts[2]);
  }

  @Override
  public Object[] parts() {
    Object[] arrays = {leafOf, inputs, signs, thresholds, leaves};
    return new Object[] {encoding.parts(), link.moments, arrays};
  }

  @Override
  public void predict(Columns data, int[] rows, double[] out, int offset) {
    for (int node : ends(encoding.columns(data, rows), rows.length)) {
      System.arraycopy(answers, leafOf[node] * data.classes, out, offset, data.classes);
      offset += data.classes;
    }
  }

  /** The rows go down a level at a time, side by side, so that no step waits for another. */
  private int[] ends(float[][] encoded, int rows) {
    int terms = inputs.length / Math.max(1, thresholds.length);
    int[] nodes = new int[rows];
    int[] walkers = new int[rows];
    Arrays.setAll(walkers, row -> row);
    for (int count = thresholds.length == 0 ? 0 : rows; count > 0; ) {
      count = step(encoded, terms, nodes, walkers, count);
    }
    return nodes;
  }

  private int step(float[][] encoded, int terms, int[] nodes, int[] walkers, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = walkers[i];
      int test = testOf[nodes[row]];
      float sum = 0;
      for (int term = test * terms; term < (test + 1) * terms; term++) {
        sum += signs[term] * encoded[inputs[term]][row];
      }
      nodes[row] = 2 * test + 1 + side(sum, thresholds[test]);
      walkers[kept] = row;
      kept += leafOf[nodes[row]] >>> 31;
    }
    return kept;
  }

  /** 1 above the threshold, or else 0. A sign bit leaves the processor nothing to guess. */
  static int side(float sum, float threshold) {
    return Float.floatToRawIntBits(threshold - sum) >>> 31;
  }
}
