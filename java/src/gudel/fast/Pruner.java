package gudel.fast;

import java.util.function.ToDoubleFunction;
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

  Pruner(Columns data, float confidence, boolean raises) {
    this.data = data;
    this.confidence = confidence;
    this.raises = raises;
  }

  /** Removes the subtrees that fix no training error. */
  static void collapse(Node node) {
    if (node.isLeaf()) {
      return;
    }
    if (overLeaves(node, Counts::errors) >= node.counts.errors() - COLLAPSE_SLACK) {
      node.makeLeaf();
      return;
    }
    for (Node child : node.children) {
      collapse(child);
    }
  }

  /** From the bottom up, replaces each subtree by a leaf, or by its largest branch, if no worse. */
  void prune(Node node) {
    if (node.isLeaf()) {
      return;
    }
    for (Node child : node.children) {
      prune(child);
    }
    Node largest = node.children[node.counts.largestBranch()];
    double asLeaf = estimate(node.counts);
    double asItIs = overLeaves(node, this::estimate);
    double asBranch = raises ? estimateWith(largest, node.sample) : Double.MAX_VALUE;
    if (Utils.smOrEq(asLeaf, asItIs + SLACK) && Utils.smOrEq(asLeaf, asBranch + SLACK)) {
      node.makeLeaf();
    } else if (Utils.smOrEq(asBranch, asItIs + SLACK)) {
      node.test = largest.test;
      node.children = largest.children;
      refill(node, node.sample);
      prune(node);
    }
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

  private static double overLeaves(Node node, ToDoubleFunction<Counts> measure) {
    if (node.isLeaf()) {
      return measure.applyAsDouble(node.counts);
    }
    double sum = 0;
    for (Node child : node.children) {
      sum += overLeaves(child, measure);
    }
    return sum;
  }
}
