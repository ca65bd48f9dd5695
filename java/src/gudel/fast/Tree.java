package gudel.fast;

/** A finished tree. It keeps no training rows, and is walked once for all classes. */
final class Tree implements Learner.Model {

  private final Test test;
  private final Tree[] children;

  /** Each child's share of a row whose value is missing; NaN for an empty child, which gets none. */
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
      shares[b] = node.children[b].isEmpty ? Double.NaN : node.counts.ofBranch[b] / node.counts.total;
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
