package gudel.fast;

import weka.classifiers.trees.j48.Stats;
import weka.core.Utils;

/** C4.5's pruning by pessimistic error estimates. */
final class Pruner {

  // A simpler tree wins unless its estimate is worse by more than this many rows.
  private static final double SLACK = 0.1;
  private static final double COLLAPSE_SLACK = 1e-3;

  private final Columns data;
  private final float confidence;
  private final boolean raises;
  private final boolean countsAreWhole;

  Pruner(Columns data, float confidence, boolean raises, boolean countsAreWhole) {
    this.data = data;
    this.confidence = confidence;
    this.raises = raises;
    this.countsAreWhole = countsAreWhole;
  }

  /** Removes the subtrees that fix no training error. */
  static void collapse(Node node) {
    if (node.isLeaf()) {
      return;
    }
    if (trainingErrors(node) >= node.counts.errors() - COLLAPSE_SLACK) {
      node.makeLeaf();
      return;
    }
    for (Node child : node.children) {
      collapse(child);
    }
  }

  /** From the bottom up, replaces each subtree by a leaf, or by its largest branch, if no worse. */
  void prune(Node node) {
    double asLeaf = estimate(node.counts);
    node.estimate = asLeaf;
    if (node.isLeaf()) {
      return;
    }
    double asItIs = 0;
    for (Node child : node.children) {
      prune(child);
      asItIs += child.estimate;
    }
    Node largest = node.children[node.counts.largestBranch()];
    double asBranch = raises ? estimateIfRaised(largest, node) : Double.MAX_VALUE;
    if (Utils.smOrEq(asLeaf, asItIs + SLACK) && Utils.smOrEq(asLeaf, asBranch + SLACK)) {
      node.makeLeaf();
    } else if (Utils.smOrEq(asBranch, asItIs + SLACK)) {
      node.test = largest.test;
      node.children = largest.children;
      refill(node, node.sample);
      prune(node);
    } else {
      node.estimate = asItIs;
    }
  }

  /** A child's estimated errors if all its parent's rows reached it. */
  private double estimateIfRaised(Node child, Node parent) {
    if (!countsAreWhole) {
      return estimateWith(child, parent.sample);
    }
    // Whole numbers add up alike in any order, so only the other branches' rows need sending.
    for (Node sibling : parent.children) {
      for (int i = 0; sibling != child && i < sibling.sample.size(); i++) {
        send(child, sibling.sample.rows[i], sibling.sample.weights[i]);
      }
    }
    return endTrial(child);
  }

  private void send(Node node, int row, double weight) {
    for (; !node.isLeaf(); node = node.children[node.test.branchOf(data, row)]) {
      node.gainsRows = true;
    }
    node.trial = node.gainsRows ? node.trial : node.counts.merged();
    node.gainsRows = true;
    node.trial.add(0, data.labels[row], weight);
  }

  private double endTrial(Node node) {
    if (!node.gainsRows) {
      return node.estimate;
    }
    double errors = node.isLeaf() ? estimate(node.trial) : 0;
    for (int branch = 0; !node.isLeaf() && branch < node.children.length; branch++) {
      errors += endTrial(node.children[branch]);
    }
    node.gainsRows = false;
    node.trial = null;
    return errors;
  }

  private double estimate(Counts leaf) {
    if (Utils.eq(leaf.total, 0)) {
      return 0;
    }
    double errors = leaf.errors();
    return errors + Stats.addErrs(leaf.total, errors, confidence);
  }

  /** The subtree's estimated errors if these rows reached it. */
  private double estimateWith(Node node, Sample sample) {
    if (node.isLeaf()) {
      return estimate(Counts.of(data, sample));
    }
    Sample[] parts = node.test.divide(data, sample, node.test.count(data, sample));
    double errors = 0;
    for (int branch = 0; branch < parts.length; branch++) {
      errors += estimateWith(node.children[branch], parts[branch]);
    }
    return errors;
  }

  /** Sends these rows through the subtree, in place of those that reached it. */
  private void refill(Node node, Sample sample) {
    node.sample = sample;
    node.counts = node.isLeaf() ? Counts.of(data, sample) : node.test.count(data, sample);
    node.isEmpty &= Utils.eq(node.counts.total, 0);
    if (!node.isLeaf()) {
      Sample[] parts = node.test.divide(data, sample, node.counts);
      for (int branch = 0; branch < parts.length; branch++) {
        refill(node.children[branch], parts[branch]);
      }
    }
  }

  private static double trainingErrors(Node node) {
    if (node.isLeaf()) {
      return node.counts.errors();
    }
    double sum = 0;
    for (Node child : node.children) {
      sum += trainingErrors(child);
    }
    return sum;
  }
}
