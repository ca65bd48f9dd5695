package gudel.fast;

import weka.classifiers.trees.j48.Stats;
import weka.core.Utils;

/** C4.5's pruning by pessimistic error estimates. */
final class Pruner {

  // A simpler tree wins unless its estimate is worse by more than this many rows.
  private static final double SLACK = 0.1;
  // So once an estimate is worse by this many, its exact value decides nothing.
  private static final double HOPELESS = 2 * SLACK;
  private static final double COLLAPSE_SLACK = 1e-3;

  private final Columns data;
  private final float confidence;
  private final boolean raises;
  private final boolean countsAreWhole;
  private final Divider divider;

  Pruner(Columns data, float confidence, boolean raises, Grower grower) {
    this.data = data;
    this.confidence = confidence;
    this.raises = raises;
    countsAreWhole = grower.countsAreWhole;
    divider = grower.divider;
  }

  /** Removes the subtrees that fix no training error, and returns the errors as it was grown. */
  static double collapse(Node node) {
    if (node.isLeaf()) {
      return node.counts.errors();
    }
    double errors = 0;
    for (Node child : node.children) {
      errors += collapse(child);
    }
    if (errors >= node.counts.errors() - COLLAPSE_SLACK) {
      node.makeLeaf();
    }
    return errors;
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
    double asBranch =
        raises ? estimateIfRaised(largest, node, asItIs + HOPELESS) : Double.MAX_VALUE;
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

  /** A child's estimated errors if all its parent's rows reached it; inexact above the limit. */
  private double estimateIfRaised(Node child, Node parent, double limit) {
    // Whole numbers add up alike in any order, so only the other branches' rows need sending.
    Sample sent = countsAreWhole ? parent.sample.without(child.sample) : parent.sample;
    return estimateWith(child, sent, limit);
  }

  /**
   * A subtree's estimated errors with other rows.
   *
   * @param sample if counts are whole, the rows that it gains; otherwise, all that reach it
   * @param limit once the sum passes this, the remaining branches are left out
   */
  private double estimateWith(Node node, Sample sample, double limit) {
    if (countsAreWhole && sample.size() == 0) {
      return node.estimate;
    }
    if (node.isLeaf()) {
      return estimate(countsAreWhole ? node.counts.with(data, sample) : Counts.of(data, sample));
    }
    boolean needsShares = !data.isComplete(node.test.attribute);
    double[] shares = needsShares ? node.test.count(data, sample).shares() : null;
    Sample[] parts = divider.divide(node.test, sample, shares);
    double errors = 0;
    for (int branch = 0; branch < parts.length && errors <= limit; branch++) {
      errors += estimateWith(node.children[branch], parts[branch], limit - errors);
    }
    return errors;
  }

  private double estimate(Counts leaf) {
    if (Utils.eq(leaf.total, 0)) {
      return 0;
    }
    double errors = leaf.errors();
    return errors + Stats.addErrs(leaf.total, errors, confidence);
  }

  /** Sends these rows through the subtree, in place of those that reached it. */
  private void refill(Node node, Sample sample) {
    node.sample = sample;
    node.counts = node.isLeaf() ? Counts.of(data, sample) : node.test.count(data, sample);
    node.isEmpty &= Utils.eq(node.counts.total, 0);
    if (!node.isLeaf()) {
      Sample[] parts = divider.divide(node.test, sample, node.counts.shares());
      for (int branch = 0; branch < parts.length; branch++) {
        refill(node.children[branch], parts[branch]);
      }
    }
  }
}
