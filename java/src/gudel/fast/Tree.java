package gudel.fast;

import gudel.Predictions;

/** A finished tree. It keeps no training rows, and is walked once for all classes. */
final class Tree implements Learner.Model {

  private final Test test;
  private final Tree[] children;

  /** Each child's share of a row whose value is missing; NaN if it is empty, and gets none. */
  private final double[] shares;

  /** A leaf's answer. */
  private final double[] distribution;

  private final double[] counts;

  Tree(Node node, boolean laplace) {
    this(node, null, -1, laplace);
  }

  private Tree(Node node, Node parent, int branch, boolean laplace) {
    test = node.test;
    counts = node.counts.ofClass;
    if (node.isLeaf()) {
      boolean borrows = node.isEmpty && parent != null;
      distribution = (borrows ? parent : node).counts.distribution(borrows ? branch : -1, laplace);
      children = null;
      shares = null;
      return;
    }
    distribution = null;
    children = new Tree[test.branches];
    shares = new double[test.branches];
    for (int b = 0; b < children.length; b++) {
      children[b] = new Tree(node.children[b], node, b, laplace);
      double share = node.counts.ofBranch[b] / node.counts.total;
      shares[b] = node.children[b].isEmpty ? Double.NaN : share;
    }
  }

  @Override
  public void predict(Columns data, int[] rows, double[] out, int offset) {
    write(data, rows, out, offset, false);
  }

  @Override
  public void countLeaves(Columns data, int[] rows, double[] out, int offset) {
    write(data, rows, out, offset, true);
  }

  @Override
  public int[] ballots(Columns data, int[] rows) {
    if (!data.complete) {
      return Learner.Model.super.ballots(data, rows);
    }
    int[] ofRow = new int[data.labels.length];
    castBallots(data, new Sample(rows, new double[rows.length]), ofRow);
    int[] ballots = new int[rows.length];
    for (int i = 0; i < rows.length; i++) {
      ballots[i] = ofRow[rows[i]];
    }
    return ballots;
  }

  /** Rows that each reach one leaf go down faster together than one by one. */
  private void castBallots(Columns data, Sample sample, int[] ofRow) {
    if (test == null) {
      int ballot = Predictions.ballot(distribution);
      for (int row : sample.rows) {
        ofRow[row] = ballot;
      }
      return;
    }
    Sample[] parts = test.divide(data, sample, null);
    for (int branch = 0; branch < parts.length; branch++) {
      children[branch].castBallots(data, parts[branch], ofRow);
    }
  }

  private void write(Columns data, int[] rows, double[] out, int offset, boolean asCounts) {
    for (int i = 0; i < rows.length; i++) {
      double[] answer = answer(data, rows[i], 1, asCounts);
      System.arraycopy(answer, 0, out, offset + i * data.classes, data.classes);
    }
  }

  /** The distribution or the counts, times the weight. The caller must not change it. */
  private double[] answer(Columns data, int row, double weight, boolean asCounts) {
    Tree node = this;
    while (node.test != null) {
      int branch = node.test.branchOf(data, row);
      if (branch == Test.MISSING) {
        return node.mixture(data, row, weight, asCounts);
      }
      node = node.children[branch];
    }
    double[] own = asCounts ? node.counts : node.distribution;
    if (weight == 1) {
      return own;
    }
    double[] scaled = new double[data.classes];
    for (int k = 0; k < scaled.length; k++) {
      scaled[k] = weight * own[k];
    }
    return scaled;
  }

  private double[] mixture(Columns data, int row, double weight, boolean asCounts) {
    double[] sum = new double[data.classes];
    for (int branch = 0; branch < children.length; branch++) {
      if (!Double.isNaN(shares[branch])) {
        double[] part = children[branch].answer(data, row, shares[branch] * weight, asCounts);
        for (int k = 0; k < sum.length; k++) {
          sum[k] += part[k];
        }
      }
    }
    return sum;
  }
}
