package gudel.learn;

import gudel.fast.Columns;
import gudel.fast.Learner;
import java.util.Arrays;

/**
 * A sum of symmetric trees, in which all the nodes of a level ask one question. So a row's answers
 * are the bits of its leaf's number, and nothing is walked.
 */
public final class SymmetricTrees implements Learner.Model {

  // So many classes' steps are added as one long. A lane holds scores up to 2048, which is plenty.
  private static final int LANES = Long.SIZE / Short.SIZE;

  private static final double MISSING = -Double.MAX_VALUE;

  private final Link link;
  private final float[] start;

  /** By tree and level: is the attribute above the value or, if it is nominal, equal to it? */
  private final int[][] attributes;

  private final double[][] values;

  /** By tree, leaf after leaf, what is added to the scores. Of two classes, just the second's. */
  private final short[][] leaves;

  /** The same by tree, word and leaf. */
  private final long[][][] packed;

  SymmetricTrees(
      Link link, float[] start, int[][] attributes, double[][] values, short[][] leaves) {
    this.link = link;
    this.start = start;
    this.attributes = attributes;
    this.values = values;
    this.leaves = leaves;
    int outputs = outputs(start.length);
    packed = new long[leaves.length][][];
    for (int tree = 0; tree < leaves.length; tree++) {
      packed[tree] = new long[(outputs + LANES - 1) / LANES][leaves[tree].length / outputs];
      for (int i = 0; i < leaves[tree].length; i++) {
        int k = i % outputs;
        packed[tree][k / LANES][i / outputs] += (long) leaves[tree][i] << k % LANES * Short.SIZE;
      }
    }
  }

  public static SymmetricTrees of(Object[] parts) {
    Link link = new Link((double[]) parts[0]);
    return new SymmetricTrees(
        link, (float[]) parts[1], (int[][]) parts[2], (double[][]) parts[3], (short[][]) parts[4]);
  }

  @Override
  public Object[] parts() {
    return new Object[] {link.moments, start, attributes, values, leaves};
  }

  static int outputs(int classes) {
    return classes == 2 ? 1 : classes;
  }

  /** The leaves' values are whole multiples of it. Coarse ones make a smaller file. */
  static float unit(int classes) {
    return classes == 1 ? 1f / 2048 : 1f / 16;
  }

  @Override
  public void predict(Columns data, int[] rows, double[] out, int offset) {
    int outputs = outputs(data.classes);
    long[][] sums = new long[packed[0].length][rows.length];
    long[] reached = new long[rows.length];
    double[][] cells = new double[data.values.length][];
    for (int tree = 0; tree < leaves.length; tree++) {
      Arrays.fill(reached, 0);
      for (int level = 0; level < attributes[tree].length; level++) {
        int a = attributes[tree][level];
        cells[a] = cells[a] == null ? cellsOf(data.values[a], rows) : cells[a];
        double value = Math.max(values[tree][level], MISSING);
        if (data.isNumeric(a)) {
          askIfAbove(cells[a], value, reached);
        } else {
          askIfEqual(cells[a], value, reached);
        }
      }
      for (int word = 0; word < sums.length; word++) {
        add(packed[tree][word], reached, sums[word]);
      }
    }
    float[][] scores = new float[data.classes][rows.length];
    for (int k = 0; k < outputs; k++) {
      int label = data.classes - outputs + k;
      takeLane(sums[k / LANES], k == outputs - 1, start[label], scores[label]);
    }
    link.answer(scores, out, offset);
  }

  private static double[] cellsOf(double[] column, int[] rows) {
    double[] cells = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      cells[i] = Double.isNaN(column[rows[i]]) ? MISSING : column[rows[i]];
    }
    return cells;
  }

  // Both take the answer from a sign bit, so that the processor can ask many rows at once.

  private static void askIfAbove(double[] cells, double value, long[] reached) {
    for (int i = 0; i < cells.length; i++) {
      reached[i] = reached[i] << 1 | Double.doubleToRawLongBits(value - cells[i]) >>> 63;
    }
  }

  private static void askIfEqual(double[] cells, double label, long[] reached) {
    for (int i = 0; i < cells.length; i++) {
      double beyond = Math.abs(cells[i] - label) - 0.5;
      reached[i] = reached[i] << 1 | Double.doubleToRawLongBits(beyond) >>> 63;
    }
  }

  private static void add(long[] leaves, long[] reached, long[] sums) {
    for (int i = 0; i < reached.length; i++) {
      sums[i] += leaves[(int) reached[i]];
    }
  }

  /** Takes the lowest lane off each sum. The last of all has the rest of its word. */
  private void takeLane(long[] sums, boolean isLast, float first, float[] scores) {
    float unit = unit(start.length);
    for (int i = 0; i < sums.length; i++) {
      int lane = isLast ? (int) sums[i] : (short) sums[i];
      scores[i] = first + unit * lane;
      sums[i] = sums[i] - lane >> Short.SIZE;
    }
  }
}
