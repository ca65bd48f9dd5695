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

  private final Object[] parts;

  /** By tree and node: twice the column, plus 1 if a missing value goes right. */
  private final int[][] questions;

  private final float[][] thresholds;

  /** By tree and node, a bit for each leaf on its left. */
  private final int[][] onLeft;

  /** By tree, from left to right. */
  private final float[][] leaves;

  /** The parts: the link, the derived columns, then by tree the four arrays that are read here. */
  public TreeSum(Object[] parts) {
    this.parts = parts;
    questions = (int[][]) parts[2];
    thresholds = (float[][]) parts[3];
    onLeft = new int[questions.length][];
    leaves = new float[questions.length][];
    for (int tree = 0; tree < questions.length; tree++) {
      onLeft[tree] = new int[questions[tree].length];
      leaves[tree] = new float[questions[tree].length + 1];
      number(tree, questions[tree].length == 0 ? -1 : 0, 0);
    }
  }

  /** Numbers the leaves below a node from the first on, and gives the next. Leaf i is node ~i. */
  private int number(int tree, int node, int first) {
    if (node < 0) {
      leaves[tree][first] = ((float[][]) parts[5])[tree][~node];
      return first + 1;
    }
    byte[] children = ((byte[][]) parts[4])[tree];
    int middle = number(tree, children[2 * node], first);
    onLeft[tree][node] = (1 << middle) - (1 << first);
    return number(tree, children[2 * node + 1], middle);
  }

  @Override
  public Object[] parts() {
    return parts;
  }

  @Override
  public void predict(Columns data, int[] rows, double[] out, int offset) {
    DerivedColumns columns = new DerivedColumns((Object[]) parts[1], data, rows);
    float[][] cells = new float[2 * columns.size()][];
    float[][] scores = new float[data.classes][rows.length];
    int outputs = SymmetricTrees.outputs(data.classes);
    int[] struck = new int[rows.length];
    for (int tree = 0; tree < questions.length; tree++) {
      Arrays.fill(struck, 0);
      for (int node = 0; node < questions[tree].length; node++) {
        int asked = questions[tree][node];
        if (cells[asked] == null) {
          cells[asked] = cellsOf(columns.get(asked / 2), asked % 2 == 1 ? MISSING : -MISSING);
        }
        strike(cells[asked], thresholds[tree][node], onLeft[tree][node], struck);
      }
      add(leaves[tree], struck, scores[data.classes - outputs + tree % outputs]);
    }
    new Link((double[]) parts[0]).answer(scores, out, offset);
  }

  private static float[] cellsOf(double[] column, float missing) {
    float[] cells = new float[column.length];
    for (int i = 0; i < cells.length; i++) {
      double value = Math.max(-LARGEST, Math.min(LARGEST, column[i]));
      cells[i] = Double.isNaN(value) ? missing : (float) value;
    }
    return cells;
  }

  private static void strike(float[] cells, float threshold, int leaves, int[] struck) {
    for (int i = 0; i < struck.length; i++) {
      struck[i] |= Float.floatToRawIntBits(threshold - cells[i]) >> 31 & leaves;
    }
  }

  private static void add(float[] leaves, int[] struck, float[] scores) {
    for (int i = 0; i < struck.length; i++) {
      scores[i] += leaves[Integer.numberOfTrailingZeros(~struck[i])];
    }
  }
}
