package gudel.learn;

import gudel.fast.Columns;
import gudel.fast.Learner;
import java.util.Arrays;

/**
 * A sum of trees of at most 32 leaves, which take turns by class. Each node is asked about all the
 * rows, and strikes out its left leaves for those that go right. A row ends in the first leaf that
 * remains. That has no branch for the processor to guess.
 */
public final class TreeSum implements Learner.Model {

  // No value lies beyond the first, and the second stands for a missing one.
  private static final double LARGEST = 1e30;
  private static final float MISSING = 1e38f;

  // For fewer rows than this, a loop over the rows costs more than its work.
  private static final int FEW_ROWS = 8;

  private final Object[] parts;

  /** Where each tree's nodes begin, and where the last one's end. A tree has one leaf more. */
  private final int[] starts;

  /** By node: twice the column, plus 1 if a missing value goes right. */
  private final int[] questions;

  private final int[] differentQuestions;
  private final int[] thresholds;

  /** By node, a bit for each leaf on its left. */
  private final int[] onLeft;

  /** Tree after tree, from left to right. */
  private final float[] leaves;

  /** The parts: the link, derived columns, starts, questions, thresholds, children and leaves. */
  public TreeSum(Object[] parts) {
    this.parts = parts;
    starts = (int[]) parts[2];
    questions = (int[]) parts[3];
    differentQuestions = Arrays.stream(questions).distinct().toArray();
    thresholds = new int[questions.length];
    Arrays.setAll(thresholds, node -> ordered(((float[]) parts[4])[node]));
    onLeft = new int[questions.length];
    leaves = new float[questions.length + starts.length - 1];
    for (int tree = 0; tree < starts.length - 1; tree++) {
      number(tree, starts[tree] == starts[tree + 1] ? -1 : 0, 0);
    }
  }

  /** Numbers the leaves below a node from the first on, and gives the next. Leaf i is node ~i. */
  private int number(int tree, int node, int first) {
    int start = starts[tree];
    if (node < 0) {
      leaves[start + tree + first] = ((float[]) parts[6])[start + tree + ~node];
      return first + 1;
    }
    byte[] children = (byte[]) parts[5];
    int middle = number(tree, children[2 * (start + node)], first);
    onLeft[start + node] = (1 << middle) - (1 << first);
    return number(tree, children[2 * (start + node) + 1], middle);
  }

  @Override
  public Object[] parts() {
    return parts;
  }

  @Override
  public void predict(Columns data, int[] rows, double[] out, int offset) {
    DerivedColumns columns = new DerivedColumns((Object[]) parts[1], data, rows);
    int[][] cells = new int[2 * columns.size()][];
    for (int asked : differentQuestions) {
      cells[asked] = cellsOf(columns.get(asked / 2), asked % 2 == 1 ? MISSING : -MISSING);
    }
    float[][] scores = new float[data.classes][rows.length];
    int outputs = SymmetricTrees.outputs(data.classes);
    int[] struck = new int[rows.length];
    for (int tree = 0; tree < starts.length - 1; tree++) {
      Arrays.fill(struck, 0);
      for (int node = starts[tree]; rows.length >= FEW_ROWS && node < starts[tree + 1]; node++) {
        strike(cells[questions[node]], thresholds[node], onLeft[node], struck);
      }
      for (int row = 0; rows.length < FEW_ROWS && row < rows.length; row++) {
        struck[row] = struckFor(row, cells, starts[tree], starts[tree + 1]);
      }
      add(starts[tree] + tree, struck, scores[data.classes - outputs + tree % outputs]);
    }
    new Link((double[]) parts[0]).answer(scores, out, offset);
  }

  private static int[] cellsOf(double[] column, float missing) {
    int[] cells = new int[column.length];
    for (int i = 0; i < cells.length; i++) {
      double value = Math.max(-LARGEST, Math.min(LARGEST, column[i]));
      cells[i] = ordered(Double.isNaN(value) ? missing : (float) value);
    }
    return cells;
  }

  /** Whole numbers in the order of the floats. Only of those does Java compare many at once. */
  private static int ordered(float value) {
    int bits = Float.floatToRawIntBits(value + 0f);
    return bits ^ bits >> 31 >>> 1;
  }

  /** It takes the sign of half the difference, which cannot overflow. */
  private static void strike(int[] cells, int threshold, int leaves, int[] struck) {
    for (int i = 0; i < struck.length; i++) {
      struck[i] |= ((threshold ^ cells[i]) >> 1) - (~threshold & cells[i]) >> 31 & leaves;
    }
  }

  private int struckFor(int row, int[][] cells, int first, int end) {
    int struck = 0;
    for (int node = first; node < end; node++) {
      struck |= (int) ((long) thresholds[node] - cells[questions[node]][row] >> 63) & onLeft[node];
    }
    return struck;
  }

  private void add(int firstLeaf, int[] struck, float[] scores) {
    for (int i = 0; i < struck.length; i++) {
      scores[i] += leaves[firstLeaf + Integer.numberOfTrailingZeros(~struck[i])];
    }
  }
}
