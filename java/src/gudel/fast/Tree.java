package gudel.fast;

import gudel.Predictions;

/** A finished tree. It keeps no training rows, and is walked once for all classes. */
final class Tree implements Learner.Model {

  /** What a branch's share multiplies where a value is missing. The two round differently. */
  enum Mixing {
    /** The row's weight on its way down, as in J48. */
    OF_WEIGHTS,
    /** The branch's answer on its way up, as in RandomTree. */
    OF_ANSWERS
  }

  /** The share of a branch that no training row took. Its leaf gives its parent's answer. */
  static final double NO_SHARE = Double.NaN;

  private final Test test;
  private final Tree[] children;
  private final double[] shares;
  private final Mixing mixing;
  private final double[] distribution;
  private final double[] counts;
  private final int ballot;

  private Tree(
      Test test, Tree[] children, double[] shares, Mixing mixing, double[] own, double[] counts) {
    this.test = test;
    this.children = children;
    this.shares = shares;
    this.mixing = mixing;
    this.distribution = own;
    this.counts = counts;
    ballot = own == null ? -1 : Predictions.ballot(own);
  }

  /** Without a distribution, it fails when it is asked, as Weka's does. Only J48 keeps counts. */
  static Tree leaf(double[] distribution, double[] counts) {
    return new Tree(null, null, null, null, distribution, counts);
  }

  /** The shares are the children's parts of a row whose value is missing. */
  static Tree fork(Test test, Tree[] children, double[] shares, Mixing mixing) {
    return new Tree(test, children, shares, mixing, null, null);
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
    int[] ofRow = new int[data.labels.length];
    castBallots(data, rows.clone(), 0, rows.length, ofRow, this);
    int[] ballots = new int[rows.length];
    for (int i = 0; i < rows.length; i++) {
      ballots[i] = ofRow[rows[i]];
    }
    return ballots;
  }

  /** Rows go down faster together than one by one. They are reordered on the way. */
  private void castBallots(Columns data, int[] rows, int from, int to, int[] ofRow, Tree root) {
    if (test == null) {
      for (int i = from; i < to; i++) {
        ofRow[rows[i]] = ballot;
      }
      return;
    }
    if (!data.isComplete(test.attribute)) {
      int known = test.putKnownFirst(data, rows, from, to);
      for (int i = known; i < to; i++) {
        ofRow[rows[i]] = Predictions.ballot(root.answer(data, rows[i], 1, false));
      }
      to = known;
    }
    if (children.length > 2) {
      for (int i = from; i < to; i++) {
        children[test.branchOf(data, rows[i])].castBallots(data, rows, i, i + 1, ofRow, root);
      }
    } else if (from < to) {
      int middle = test.putLeftFirst(data, rows, from, to);
      children[0].castBallots(data, rows, from, middle, ofRow, root);
      children[children.length - 1].castBallots(data, rows, middle, to, ofRow, root);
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
    if (own == null) {
      throw new IllegalArgumentException("A row reached a leaf whose training rows weigh nothing.");
    }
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
        double down = mixing == Mixing.OF_WEIGHTS ? shares[branch] * weight : 1;
        double up = mixing == Mixing.OF_ANSWERS ? shares[branch] : 1;
        double[] part = children[branch].answer(data, row, down, asCounts);
        for (int k = 0; k < sum.length; k++) {
          sum[k] += up * part[k];
        }
      }
    }
    return sum;
  }
}
