package gudel.learn;

import gudel.fast.Columns;
import gudel.fast.Learner;
import java.util.Arrays;

/**
 * A sum of symmetric trees, in which all the nodes of a level ask one question. So a row's answers
 * are the bits of its leaf's number, and nothing is walked.
 */
public final class SymmetricTrees implements Learner.Model {

  // So many classes' steps are added as one long.
  private static final int LANES = Long.SIZE / Short.SIZE;

  private static final double MISSING = -Double.MAX_VALUE;

  private final Link link;
  private final float[] start;

  /** By tree and level: is the attribute above the value or, if it is nominal, equal to it? */
  private final int[][] attributes;

  private final double[][] values;

  /** By tree, leaf after leaf, what is added to the scores. Of two classes, just the second's. */
  private final short[][] leaves;

  /** The same by tree, with each leaf's words side by side. */
  private final long[][] packed;

  /** The leaves' values are whole multiples of it. */
  private final float unit;

  /** The trees before which the lanes are emptied, lest they overflow. */
  private final boolean[] needsRoom;

  SymmetricTrees(
      Link link,
      float[] start,
      int[][] attributes,
      double[][] values,
      short[][] leaves,
      float unit) {
    this.unit = unit;
    this.link = link;
    this.start = start;
    this.attributes = attributes;
    this.values = values;
    this.leaves = leaves;
    int outputs = outputs(start.length);
    int words = (outputs + LANES - 1) / LANES;
    packed = new long[leaves.length][];
    needsRoom = new boolean[leaves.length];
    for (int tree = 0, most = 0; tree < leaves.length; tree++) {
      packed[tree] = new long[words * (leaves[tree].length / outputs)];
      int longest = 0;
      for (int i = 0; i < leaves[tree].length; i++) {
        longest = Math.max(longest, Math.abs(leaves[tree][i]));
        int k = i % outputs;
        long lane = (long) leaves[tree][i] << k % LANES * Short.SIZE;
        packed[tree][i / outputs * words + k / LANES] += lane;
      }
      needsRoom[tree] = most + longest > Short.MAX_VALUE;
      most = longest + (needsRoom[tree] ? 0 : most);
    }
  }

  public static SymmetricTrees of(Object[] parts) {
    Link link = new Link((double[]) parts[0]);
    float[] start = (float[]) parts[1];
    // Version 1 had the coarsest unit at every rate.
    float unit = parts.length > 5 ? ((float[]) parts[5])[0] : unit(start.length, 1);
    return new SymmetricTrees(
        link, start, (int[][]) parts[2], (double[][]) parts[3], (short[][]) parts[4], unit);
  }

  @Override
  public Object[] parts() {
    return new Object[] {link.moments, start, attributes, values, leaves, new float[] {unit}};
  }

  static int outputs(int classes) {
    return classes == 2 ? 1 : classes;
  }

  /** A coarse unit makes a smaller file. Short steps need a finer one, or they would round to 0. */
  static float unit(int classes, double rate) {
    double share = Math.min(1, rate / (classes == 1 ? 0.25 : 0.875));
    return Math.scalb(classes == 1 ? 1f / 2048 : 1f / 16, Math.getExponent(share));
  }

  @Override
  public void predict(Columns data, int[] rows, double[] out, int offset) {
    int outputs = outputs(data.classes);
    long[][] sums = new long[(outputs + LANES - 1) / LANES][rows.length];
    long[] reached = new long[rows.length];
    long[][] cells = new long[data.values.length][];
    long[][] totals = new long[outputs][rows.length];
    for (int tree = 0; tree < leaves.length; tree++) {
      if (needsRoom[tree]) {
        empty(sums, totals);
      }
      Arrays.fill(reached, 0);
      for (int level = 0; level < attributes[tree].length; level++) {
        int a = attributes[tree][level];
        cells[a] = cells[a] == null ? cellsOf(data.values[a], rows) : cells[a];
        long value = ordered(Math.max(values[tree][level], MISSING));
        if (data.isNumeric(a)) {
          askIfAbove(cells[a], value, reached);
        } else {
          askIfEqual(cells[a], value, reached);
        }
      }
      add(packed[tree], reached, sums);
    }
    empty(sums, totals);
    float[][] scores = new float[data.classes][rows.length];
    for (int k = 0; k < outputs; k++) {
      int label = data.classes - outputs + k;
      for (int i = 0; i < rows.length; i++) {
        scores[label][i] = start[label] + unit * totals[k][i];
      }
    }
    link.answer(scores, out, offset);
  }

  private static long[] cellsOf(double[] column, int[] rows) {
    long[] cells = new long[rows.length];
    for (int i = 0; i < rows.length; i++) {
      cells[i] = ordered(Double.isNaN(column[rows[i]]) ? MISSING : column[rows[i]]);
    }
    return cells;
  }

  /** Whole numbers in the order of the doubles. Only of those does Java compare many at once. */
  private static long ordered(double value) {
    long bits = Double.doubleToRawLongBits(value);
    return bits ^ bits >> 63 >>> 1;
  }

  // Both take the answer from a sign bit, with no branch. Half the difference cannot overflow.
  private static void askIfAbove(long[] cells, long value, long[] reached) {
    for (int i = 0; i < cells.length; i++) {
      reached[i] = reached[i] << 1 | ((value ^ cells[i]) >> 1) - (~value & cells[i]) >>> 63;
    }
  }

  private static void askIfEqual(long[] cells, long label, long[] reached) {
    for (int i = 0; i < cells.length; i++) {
      reached[i] = reached[i] << 1 | ((cells[i] ^ label) - 1 & ~(cells[i] ^ label)) >>> 63;
    }
  }

  private static void add(long[] leaves, long[] reached, long[][] sums) {
    for (int word = 0; word < sums.length; word++) {
      for (int i = 0; i < reached.length; i++) {
        sums[word][i] += leaves[(int) reached[i] * sums.length + word];
      }
    }
  }

  /** Moves each lane of the sums into its class's totals. */
  private static void empty(long[][] sums, long[][] totals) {
    for (int k = 0; k < totals.length; k++) {
      long[] word = sums[k / LANES];
      for (int i = 0; i < word.length; i++) {
        short lane = (short) word[i];
        totals[k][i] += lane;
        word[i] = word[i] - lane >> Short.SIZE;
      }
    }
  }
}
