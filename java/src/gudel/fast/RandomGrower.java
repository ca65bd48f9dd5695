package gudel.fast;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CancellationException;
import weka.classifiers.trees.RandomTree;
import weka.core.Utils;

/** Grows one tree, in which each node chooses among a few attributes that are drawn at random. */
final class RandomGrower {

  private final Columns data;
  private final RandomTree options;
  private final Random generator;
  private final RandomSplits splits;
  private final int attributesDrawn;

  /** Each node's draws shuffle it further. */
  private final int[] attributes;

  /** Most leaves hold one class, and these are shared. */
  private final Tree.Leaf[] pureLeaves;

  private final Tree tree = new Tree(Tree.Mixing.OF_ANSWERS);

  RandomGrower(Columns data, RandomTree options, Random generator, RandomSplits splits) {
    this.data = data;
    this.options = options;
    this.generator = generator;
    this.splits = splits;
    attributes = new int[data.values.length];
    Arrays.setAll(attributes, a -> a);
    int asked = options.getKValue();
    attributesDrawn = asked >= 1 ? asked : (int) Utils.log2(attributes.length) + 1;
    pureLeaves = new Tree.Leaf[data.classes];
  }

  Tree grow(Sample sample) {
    grow(Tree.ROOT, sample, Counts.of(data, sample).ofClass, 0);
    return tree;
  }

  private void grow(int node, Sample sample, double[] ofClass, int depth) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
    double total = Utils.sum(ofClass);
    int largest = Utils.maxIndex(ofClass);
    boolean isFinal =
        total < 2 * options.getMinNum()
            || Utils.eq(ofClass[largest], total)
            || options.getMaxDepth() > 0 && depth >= options.getMaxDepth();
    RandomSplits.Split split = isFinal ? null : bestSplit(sample, ofClass);
    if (split == null) {
      tree.setLeaf(node, leaf(ofClass, total, largest));
      return;
    }
    Sample[] parts = splits.divider.divide(split.test, sample, split.shares);
    int first = tree.setTest(node, split.test);
    for (int branch = 0; branch < parts.length; branch++) {
      Sample part = parts[branch];
      if (part.size() == 0) {
        tree.setLeaf(first + branch, leaf(ofClass, total, largest));
        tree.setShare(first + branch, Tree.NO_SHARE);
      } else {
        double[] own = split.counts == null ? Counts.of(data, part).ofClass : split.counts[branch];
        double share = split.shares == null ? Utils.sum(own) / total : split.shares[branch];
        tree.setShare(first + branch, share);
        grow(first + branch, part, own, depth + 1);
      }
    }
  }

  /** Draws go on beyond their number until an attribute gains something. Null if none does. */
  private RandomSplits.Split bestSplit(Sample sample, double[] ofClass) {
    splits.enter(ofClass);
    RandomSplits.Split best = null;
    for (int drawn = 0; drawn < attributes.length; drawn++) {
      if (drawn >= attributesDrawn && best != null) {
        break;
      }
      int last = attributes.length - drawn - 1;
      int place = generator.nextInt(last + 1);
      int attribute = attributes[place];
      attributes[place] = attributes[last];
      attributes[last] = attribute;
      RandomSplits.Split split = splits.best(attribute, sample);
      if (split != null && (best == null || beats(split, best))) {
        best = split;
      }
    }
    return best;
  }

  private boolean beats(RandomSplits.Split split, RandomSplits.Split best) {
    return split.gain > best.gain
        || split.gain == best.gain
            && !options.getBreakTiesRandomly()
            && split.test.attribute < best.test.attribute;
  }

  private Tree.Leaf leaf(double[] ofClass, double total, int largest) {
    if (total == 0) {
      return new Tree.Leaf(null, null);
    }
    int present = 0;
    for (double weight : ofClass) {
      present += weight == 0 ? 0 : 1;
    }
    if (present == 1 && pureLeaves[largest] != null) {
      return pureLeaves[largest];
    }
    double[] distribution = ofClass.clone();
    Utils.normalize(distribution, total);
    Tree.Leaf leaf = new Tree.Leaf(distribution, null);
    if (present == 1) {
      pureLeaves[largest] = leaf;
    }
    return leaf;
  }
}
